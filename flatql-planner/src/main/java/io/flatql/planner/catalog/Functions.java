package io.flatql.planner.catalog;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The function registry. Names are in lower case. Resolving a call picks its signature, casts the
 * arguments to it, and otherwise throws a {@link QueryException} that lists the signatures.
 */
public interface Functions {
  /** Where a function may be called. An aggregate is also a window function. */
  enum Kind {
    SCALAR,
    AGGREGATE,
    WINDOW
  }

  Optional<Kind> kind(String name);

  Collection<String> names();

  /** A call of a scalar function or operator, or the expression that it stands for. */
  Expr scalar(String name, List<Expr> arguments);

  /** A plain call of an aggregate or window function. */
  AggregateCall aggregate(String name, List<Expr> arguments);

  /** The value of an expression that reads no column. */
  Literal evaluate(Expr constant);
}
