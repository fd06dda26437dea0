package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlStatement;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses SQL text. Every method is thread-safe, and fails only with a {@link QueryException} whose
 * code is {@code SYNTAX_ERROR}, {@code UNSUPPORTED} or {@code LIMIT_EXCEEDED}.
 *
 * <p>Question marks are numbered from 0 within the text of each call.
 */
public final class SqlParser {
  static final int MAX_LENGTH = 2_000_000;
  static final int MAX_NESTING = 100;
  static final int MAX_CHAIN = 500;
  static final int MAX_GROUPING_SETS = 4_096;
  static final int MAX_GROUPING_KEYS = 100_000;

  private static final ParseCache<SqlStatement> CACHE = new ParseCache<>(131_072);

  private static final ThreadLocal<@Nullable Runnable> CHECKPOINT = new ThreadLocal<>();

  private SqlParser() {}

  /** Parses on this thread, and often runs a checkpoint, which ends the parsing by throwing. */
  public static <T> T withCheckpoint(Runnable checkpoint, Supplier<T> parsing) {
    CHECKPOINT.set(checkpoint);
    try {
      return parsing.get();
    } finally {
      CHECKPOINT.remove();
    }
  }

  static void checkpoint() {
    Runnable checkpoint = CHECKPOINT.get();
    if (checkpoint != null) {
      checkpoint.run();
    }
  }

  /** One statement, with or without a final semicolon. */
  public static SqlStatement statement(String sql) {
    return CACHE.get(sql, () -> SqlStatements.read(lexemes(sql)));
  }

  /**
   * A statement that must be a query, and not {@code EXPLAIN}, {@code SHOW} or {@code DESCRIBE}.
   */
  public static SqlQuery query(String sql) {
    if (statement(sql) instanceof SqlQuery query) {
      return query;
    }
    throw SyntaxErrors.syntax("Expected a query", new Span(sql, 0, sql.length()));
  }

  /** An expression, such as {@code o.total > ?}. */
  public static SqlExpression expression(String sql) {
    return Fragments.expression(lexemes(sql));
  }

  /** Expressions with commas between them. */
  public static List<SqlExpression> expressions(String sql) {
    return lexemes(sql).split().stream().map(Fragments::expression).toList();
  }

  /** Entries of a select list, such as {@code o.*, len(staff) AS headcount}. */
  public static List<SelectItem> selectItems(String sql) {
    return lexemes(sql).split().stream().map(Fragments::selectItem).toList();
  }

  /** Sort keys, such as {@code rating DESC NULLS FIRST, name}. */
  public static List<OrderItem> orderItems(String sql) {
    return lexemes(sql).split().stream().map(Fragments::orderItem).toList();
  }

  private static LexemeCursor lexemes(String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw SyntaxErrors.limit(
          "The statement is longer than "
              + MAX_LENGTH
              + " characters; pass long lists as parameters, as in IN (?)",
          Span.NONE);
    }
    return new LexemeCursor(
        Brackets.nest(Lexer.lex(sql)), new Span(sql, sql.length(), sql.length()));
  }
}
