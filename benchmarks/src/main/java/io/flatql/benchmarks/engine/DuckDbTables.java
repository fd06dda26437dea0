package io.flatql.benchmarks.engine;

import io.flatql.benchmarks.measure.Digest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** Tables in an in-memory DuckDB that uses one thread. */
public final class DuckDbTables implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  /** Makes each table from its statement. */
  public DuckDbTables(Map<String, String> tables) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET threads = 1");
      for (Map.Entry<String, String> table : tables.entrySet()) {
        statement.execute("CREATE TABLE " + table.getKey() + " AS " + table.getValue());
      }
    }
  }

  public Digest run(String sql) throws SQLException {
    return Digest.of(connection, sql);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
