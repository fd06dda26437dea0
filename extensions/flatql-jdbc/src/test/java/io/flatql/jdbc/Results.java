package io.flatql.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads result sets for assertions. */
final class Results {
  private Results() {}

  static List<Object> column(ResultSet rows, String label) throws SQLException {
    List<Object> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getObject(label));
    }
    return values;
  }
}
