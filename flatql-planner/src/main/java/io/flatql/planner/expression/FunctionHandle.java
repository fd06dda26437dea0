package io.flatql.planner.expression;

import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.function.Trait;
import java.util.List;

/**
 * The one overload that a call was resolved to. The engine's handles also hold what computes the
 * call, so nothing is looked up by name after binding.
 */
public interface FunctionHandle {
  /** The declared name, for messages and plans. Use {@link #builtIn} to recognise a function. */
  String name();

  BuiltIn builtIn();

  default boolean has(Trait trait) {
    return false;
  }

  /** How the result follows the argument at this position, given what the other arguments are. */
  default Monotonicity monotonicity(List<Expr> arguments, int position) {
    return Monotonicity.NONE;
  }

  /**
   * For a {@link Monotonicity#PIECEWISE} argument: values of it among which, or at {@code low} or
   * {@code high}, the results over that range are least and greatest. Some may lie outside it.
   */
  default List<Object> turningPoints(List<Expr> arguments, Object low, Object high) {
    return List.of();
  }

  /** How ES|QL computes a call, if the two agree. */
  default EsqlForm esqlForm() {
    return EsqlForm.NONE;
  }
}
