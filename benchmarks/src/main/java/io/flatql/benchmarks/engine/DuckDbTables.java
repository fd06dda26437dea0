package io.flatql.benchmarks.engine;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The workloads' tables in an in-memory DuckDB that uses one thread. */
@State(Scope.Benchmark)
public class DuckDbTables {
  private @Nullable Connection connection;

  @Setup
  public void load() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET threads = 1");
      for (Map.Entry<String, String> table : Workload.TABLES.entrySet()) {
        statement.execute("CREATE TABLE " + table.getKey() + " AS " + table.getValue());
      }
    }
  }

  @TearDown
  public void close() throws SQLException {
    Objects.requireNonNull(connection).close();
  }

  /** The workload's one row, as text. */
  List<String> run(Workload workload) throws SQLException {
    try (Statement statement = Objects.requireNonNull(connection).createStatement();
        ResultSet result = statement.executeQuery(workload.sql())) {
      result.next();
      List<String> cells = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        cells.add(result.getString(column));
      }
      return cells;
    }
  }
}
