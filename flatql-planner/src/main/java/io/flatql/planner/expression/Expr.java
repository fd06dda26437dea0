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
        Lookup,
        KeyFilter {
  SqlType type();

  List<Expr> children();

  /** This expression with each direct child replaced. */
  Expr mapChildren(UnaryOperator<Expr> mapper);
}
