package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlTable;
import java.util.List;

/** What a placeholder in JSQLParser's input stands for. */
sealed interface Placeholder {

  Span span();

  /** An operand; its span includes any parentheses around it. */
  record Value(SqlExpression expression, Span span) implements Placeholder {
    Value(SqlExpression expression) {
      this(expression, expression.span());
    }
  }

  /** The name of a call. Every pair of brackets around expressions is passed as a call. */
  record Callee(NodeMaker maker, Span span) implements Placeholder {}

  /**
   * An operator.
   *
   * @param rank how tightly it binds what stands to its left
   * @param rightRank the loosest operator that its right operand may hold
   */
  record Operator(Fixity fixity, Rank rank, Rank rightRank, NodeMaker maker, Span span)
      implements Placeholder {}

  /** The word before an operator's third operand: {@code AND} or {@code ESCAPE}. */
  record Continuation(Span span) implements Placeholder {}

  /** The alias of a select item. */
  record ItemAlias(Identifier name, Span span) implements Placeholder {}

  /** A query in parentheses or a {@code VALUES} list, where a {@code SELECT} block could stand. */
  record Body(QueryBody body, Span span) implements Placeholder {}

  /** A table, with the words that join it to those before it. */
  record Source(SqlTable table, JoinWords words, Span span) implements Placeholder {}

  /** {@code USING (columns)}, passed as the condition of an {@code ON}. */
  record Using(List<Identifier> columns, Span span) implements Placeholder {}

  /** {@code MATCH_CONDITION (condition)}, passed as the condition of an {@code ON}. */
  record MatchCondition(SqlExpression condition, Span span) implements Placeholder {}

  /** Makes a node from the arguments of a call or the operands of an operator. */
  @FunctionalInterface
  interface NodeMaker {
    SqlExpression make(List<SqlExpression> operands, Span span);
  }

  /** Where an operator stands among its operands. */
  enum Fixity {
    PREFIX,
    INFIX,
    /** Infix, with an optional third operand after a {@link Continuation}. */
    TERNARY,
    POSTFIX
  }

  /** DuckDB's order of operators, loosest first. {@code AND} and {@code OR} are looser still. */
  enum Rank {
    NOT,
    IS,
    COMPARISON,
    MEMBERSHIP,
    OTHER,
    ADDITION,
    MULTIPLICATION,
    POWER,
    TIME_ZONE,
    SIGN,
    SUFFIX,
    OPERAND
  }
}
