package io.flatql.jdbc;

import io.flatql.Column;
import java.util.List;

/** A column of a result set. */
record JdbcColumn(String name, JdbcType type) {
  static List<JdbcColumn> of(List<Column> columns) {
    return columns.stream()
        .map(column -> new JdbcColumn(column.name(), JdbcType.of(column.type())))
        .toList();
  }
}
