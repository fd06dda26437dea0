package io.flatql.generated;

import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An in-memory DuckDB, whose cells are of the classes that FlatQL gives. */
public final class DuckDb implements AutoCloseable {
  private final Connection connection;

  public DuckDb() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:;disable_database_invalidation=true");
    execute("SET threads = 1");
  }

  public Connection connection() {
    return connection;
  }

  /**
   * These steps of DuckDB's optimiser give wrong answers: they keep NULLs under {@code
   * date_trunc(...) <> x}, let a sum of BIGINTs wrap, and drop matches of a RIGHT join over a
   * sorted subquery.
   */
  public void disableFaultyOptimizers() {
    execute(
        "SET disabled_optimizers = 'expression_rewriter,statistics_propagation,join_filter_pushdown'");
  }

  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  public List<List<Object>> rows(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<Object>> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          row.add(cell(result.getObject(i)));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static Object cell(Object value) throws SQLException {
    if (value instanceof Timestamp time) {
      return time.toLocalDateTime().toInstant(ZoneOffset.UTC);
    }
    return value instanceof Array array ? Arrays.asList((Object[]) array.getArray()) : value;
  }
}
