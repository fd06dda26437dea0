package io.flatql.engine.expression.signature;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.function.Monotonicity;
import java.util.List;

/** The traits that differ between the overloads of a function. What implements one states them. */
public interface OverloadTraits {
  /** Whether the result is NULL when any argument is NULL. */
  default boolean isStrict() {
    return false;
  }

  default Monotonicity monotonicity(List<Expr> arguments, int position) {
    return Monotonicity.NONE;
  }

  default List<Object> turningPoints(List<Expr> arguments, Object low, Object high) {
    return List.of();
  }
}
