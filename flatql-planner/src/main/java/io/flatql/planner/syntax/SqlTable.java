package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something in a {@code FROM} clause. The word {@code LATERAL} leaves no trace: any subquery or
 * function may name the tables to its left.
 */
public sealed interface SqlTable {

  Span span();

  /**
   * An index, pattern, comma list or common table. The name is one identifier, dots and all, so
   * {@code logs-2026.10.*} arrives whole, quoted or not.
   */
  record Named(Identifier name, Span span) implements SqlTable {}

  /** A query in parentheses, or a {@code VALUES} list. */
  record Derived(SqlQuery query, Span span) implements SqlTable {}

  /**
   * A table function, such as {@code range(3)} or {@code UNNEST(tags)}.
   *
   * @param name in lower case
   */
  record Function(String name, List<SqlExpression> arguments, boolean withOrdinality, Span span)
      implements SqlTable {
    public Function {
      arguments = List.copyOf(arguments);
    }
  }

  /** {@code table AS alias(columns)}; the table may be a join in parentheses. */
  record Aliased(SqlTable table, Identifier alias, List<Identifier> columns, Span span)
      implements SqlTable {
    public Aliased {
      columns = List.copyOf(columns);
    }
  }

  /**
   * A join. {@code CROSS JOIN} and a comma are inner joins whose criteria are {@link
   * Criteria.None}.
   *
   * @param asOf whether it is an ASOF join, whose inequality is {@code matchCondition} or, without
   *     one, is among the criteria
   */
  record Join(
      JoinKind kind,
      SqlTable left,
      SqlTable right,
      Criteria criteria,
      boolean asOf,
      @Nullable SqlExpression matchCondition,
      Span span)
      implements SqlTable {}

  /** Which rows a join keeps. {@code SEMI} and {@code ANTI} keep rows of the left side. */
  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  /** How a join pairs rows. */
  sealed interface Criteria {
    /** Every pair. */
    record None() implements Criteria {}

    /** {@code ON condition}. */
    record On(SqlExpression condition) implements Criteria {}

    /** {@code USING (columns)}. */
    record Using(List<Identifier> columns) implements Criteria {
      public Using {
        columns = List.copyOf(columns);
      }
    }

    /** {@code NATURAL}: the columns that both sides have. */
    record Natural() implements Criteria {}
  }
}
