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

  /** The result never falls as the first argument rises. */
  OrderRule FOLLOWS_FIRST = at(0, Monotonicity.INCREASING);

  Monotonicity monotonicity(List<Expr> arguments, int position);

  default List<Object> turningPoints(List<Expr> arguments, Object low, Object high) {
    return List.of();
  }

  /** The same direction for each argument, whatever the literals are. */
  static OrderRule of(Monotonicity... directions) {
    return (arguments, position) ->
        arguments.size() == directions.length && othersAreLiterals(arguments, position)
            ? directions[position]
            : Monotonicity.NONE;
  }

  /** A direction for one argument, however many there are. */
  static OrderRule at(int followed, Monotonicity direction) {
    return (arguments, position) ->
        position == followed && othersAreLiterals(arguments, position)
            ? direction
            : Monotonicity.NONE;
  }

  /** This rule for the calls whose arguments pass the test, and no promise for the others. */
  default OrderRule when(Predicate<List<Expr>> test) {
    return (arguments, position) ->
        test.test(arguments) ? monotonicity(arguments, position) : Monotonicity.NONE;
  }

  /** This rule, with the turning points of the arguments that it calls piecewise. */
  default OrderRule turningAt(TurningPoints points) {
    OrderRule directions = this;
    return new OrderRule() {
      @Override
      public Monotonicity monotonicity(List<Expr> arguments, int position) {
        return directions.monotonicity(arguments, position);
      }

      @Override
      public List<Object> turningPoints(List<Expr> arguments, Object low, Object high) {
        return points.between(arguments, low, high);
      }
    };
  }

  /** A product follows one factor in the direction of the other's sign. */
  static Monotonicity ofProduct(List<Expr> factors, int position) {
    if (othersAreLiterals(factors, position)
        && ((Literal) factors.get(1 - position)).value() instanceof Number by
        && by.doubleValue() != 0) {
      return by.doubleValue() < 0 ? Monotonicity.DECREASING : Monotonicity.INCREASING;
    }
    return Monotonicity.NONE;
  }

  /** A quotient follows its dividend as a product does. */
  static Monotonicity ofQuotient(List<Expr> operands, int position) {
    return position == 0 ? ofProduct(operands, position) : Monotonicity.NONE;
  }

  /** An infinite literal does not count, since it can make NaN of a number. */
  private static boolean othersAreLiterals(List<Expr> arguments, int position) {
    for (int i = 0; i < arguments.size(); i++) {
      if (i != position && !(arguments.get(i) instanceof Literal other && isOrdinary(other))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isOrdinary(Literal literal) {
    return literal.value() instanceof Number number
        ? Double.isFinite(number.doubleValue())
        : !literal.isNull();
  }
}
