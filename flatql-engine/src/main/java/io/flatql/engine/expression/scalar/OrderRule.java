package io.flatql.engine.expression.scalar;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.Monotonicity;
import java.util.List;
import java.util.function.Predicate;

/** Says how the result of one overload follows an argument when the others are literals. */
@FunctionalInterface
interface OrderRule {
  OrderRule NONE = (arguments, position) -> Monotonicity.NONE;

  Monotonicity monotonicity(List<Expr> arguments, int position);

  /** The same direction for each argument, whatever the literals are. */
  static OrderRule of(Monotonicity... directions) {
    return (arguments, position) ->
        arguments.size() == directions.length && othersAreLiterals(arguments, position)
            ? directions[position]
            : Monotonicity.NONE;
  }

  /** This rule for the calls whose arguments pass the test, and no promise for the others. */
  default OrderRule when(Predicate<List<Expr>> test) {
    return (arguments, position) ->
        test.test(arguments) ? monotonicity(arguments, position) : Monotonicity.NONE;
  }

  /** A product follows one factor in the direction of the other's sign. */
  static Monotonicity ofProduct(List<Expr> factors, int position) {
    if (factors.get(1 - position) instanceof Literal other && other.value() instanceof Number by) {
      return by.doubleValue() < 0 ? Monotonicity.DECREASING : Monotonicity.INCREASING;
    }
    return Monotonicity.NONE;
  }

  private static boolean othersAreLiterals(List<Expr> arguments, int position) {
    for (int i = 0; i < arguments.size(); i++) {
      if (i != position && !(arguments.get(i) instanceof Literal other && !other.isNull())) {
        return false;
      }
    }
    return true;
  }
}
