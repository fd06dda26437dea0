package io.flatql.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Asks DuckDB, as a reader that shares no code with the writer. */
final class DuckDb {
  private DuckDb() {}

  /** The first column, as text. */
  static List<String> ask(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
      ResultSet rows = statement.executeQuery(sql);
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  /** Asserts equal names, types and rows, in any order. */
  static void assertSame(String actual, String expected) throws SQLException {
    String types = "SELECT column_name || ' ' || column_type FROM (DESCRIBE %s)";
    String difference = "SELECT extra::VARCHAR FROM ((%s) EXCEPT ALL (%s)) extra LIMIT 3";
    assertThat(ask(types.formatted(actual))).isEqualTo(ask(types.formatted(expected)));
    assertThat(ask(difference.formatted(actual, expected))).as("surplus").isEmpty();
    assertThat(ask(difference.formatted(expected, actual))).as("missing").isEmpty();
  }
}
