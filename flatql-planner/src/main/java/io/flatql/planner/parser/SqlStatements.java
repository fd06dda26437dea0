package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.SqlStatement;
import java.util.Set;

/** Tells the kinds of statement apart by their first words, and refuses those that do not read. */
final class SqlStatements {
  private static final Set<String> NOT_QUERIES =
      Set.of(
          "INSERT",
          "UPDATE",
          "DELETE",
          "MERGE",
          "UPSERT",
          "REPLACE",
          "CREATE",
          "DROP",
          "ALTER",
          "TRUNCATE",
          "RENAME",
          "COMMENT",
          "GRANT",
          "REVOKE",
          "SET",
          "RESET",
          "USE",
          "BEGIN",
          "START",
          "COMMIT",
          "ROLLBACK",
          "CALL",
          "EXECUTE",
          "PREPARE",
          "DECLARE",
          "COPY",
          "EXPORT",
          "IMPORT",
          "ATTACH",
          "DETACH",
          "INSTALL",
          "LOAD",
          "PRAGMA",
          "VACUUM",
          "ANALYZE",
          "OPTIMIZE",
          "SUMMARIZE",
          "SHOW");

  private SqlStatements() {}

  static SqlStatement read(LexemeCursor text) {
    LexemeCursor cursor = text.until(";");
    text.until(rest -> !rest.at(";"));
    if (text.hasNext()) {
      throw SyntaxErrors.unsupported("More than one statement", "send each by itself", text.rest());
    } else if (!cursor.hasNext()) {
      throw SyntaxErrors.syntax("The statement is empty", Span.NONE);
    }
    SqlStatement statement = statement(cursor);
    cursor.expectEnd();
    return statement;
  }

  private static SqlStatement statement(LexemeCursor cursor) {
    if (cursor.take("EXPLAIN")) {
      boolean analyze = takeAnalyze(cursor);
      return new SqlStatement.Explain(Fragments.query(cursor), analyze);
    } else if (cursor.take("SHOW", "TABLES") || cursor.take("SHOW", "ALL", "TABLES")) {
      return new SqlStatement.ShowTables(cursor.take("LIKE") ? pattern(cursor) : null);
    } else if (cursor.take("SHOW", "FUNCTIONS")) {
      return new SqlStatement.ShowFunctions(cursor.take("LIKE") ? pattern(cursor) : null);
    } else if (cursor.take("SHOW", "COLUMNS", "FROM") || cursor.take("SHOW", "COLUMNS", "IN")) {
      return new SqlStatement.DescribeTable(FromTokens.tableName(cursor));
    } else if (cursor.take("DESCRIBE") || cursor.take("DESC")) {
      if (cursor.has(1)) {
        cursor.take("TABLE");
      }
      return Keywords.startsQuery(cursor) || cursor.at("(")
          ? new SqlStatement.DescribeQuery(Fragments.query(cursor))
          : new SqlStatement.DescribeTable(FromTokens.tableName(cursor));
    }
    return Fragments.query(cursor);
  }

  private static boolean takeAnalyze(LexemeCursor cursor) {
    if (!cursor.at("(") || Keywords.isQuery(cursor.peek(0))) {
      return cursor.take("ANALYZE") || cursor.take("ANALYSE");
    }
    LexemeCursor options = cursor.next().inside();
    if (!options.take("ANALYZE") || options.hasNext()) {
      throw SyntaxErrors.unsupported(
          "This option", "use EXPLAIN or EXPLAIN ANALYZE", options.rest());
    }
    return true;
  }

  private static String pattern(LexemeCursor cursor) {
    if (cursor.peek(0).kind() != Lexeme.Kind.STRING) {
      throw cursor.expected("a pattern in single quotes");
    }
    return cursor.next().text();
  }

  static void refuseUnlessQuery(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    if (NOT_QUERIES.contains(first.key())) {
      throw SyntaxErrors.unsupported(
          first.is("SHOW") ? "This SHOW statement" : first.key(),
          "FlatQL only reads, with SELECT, EXPLAIN, SHOW TABLES and DESCRIBE",
          first.span());
    }
  }
}
