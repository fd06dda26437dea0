package io.flatql.planner.expression;

import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An immutable, typed expression. Operands already have matching types: the binder inserts every
 * cast. {@code toString} gives SQL for people to read.
 */
public sealed interface Expr
    permits Symbol,
        Literal,
        Call,
        Cast,
        Comparison,
        And,
        Or,
        Not,
        IsNull,
        InList,
        Case,
        Coalesce,
        AnyElement,
        ListLambda,
        Try,
        Lookup,
        KeyFilter {
  SqlType type();

  /**
   * The operands. Of a lambda's body and of TRY's operand, only the columns that they read count,
   * so that no part of them is computed elsewhere.
   */
  List<Expr> children();

  /** This expression with each of its {@link Exprs#parts} replaced. */
  Expr mapChildren(UnaryOperator<Expr> mapper);
}
