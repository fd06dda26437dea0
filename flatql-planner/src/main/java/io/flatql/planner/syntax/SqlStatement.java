package io.flatql.planner.syntax;

import org.jspecify.annotations.Nullable;

/** A whole statement. All of them only read. */
public sealed interface SqlStatement
    permits SqlQuery,
        SqlStatement.Explain,
        SqlStatement.ShowTables,
        SqlStatement.ShowFunctions,
        SqlStatement.DescribeTable,
        SqlStatement.DescribeQuery {

  /** {@code EXPLAIN [ANALYZE] query}. */
  record Explain(SqlQuery query, boolean analyze) implements SqlStatement {}

  /** {@code SHOW TABLES [LIKE 'pattern']}. */
  record ShowTables(@Nullable String likePattern) implements SqlStatement {}

  /** {@code SHOW FUNCTIONS [LIKE 'pattern']}. */
  record ShowFunctions(@Nullable String likePattern) implements SqlStatement {}

  /** {@code DESCRIBE table}, or {@code SHOW COLUMNS FROM table}. */
  record DescribeTable(Identifier table) implements SqlStatement {}

  /** {@code DESCRIBE query}. */
  record DescribeQuery(SqlQuery query) implements SqlStatement {}
}
