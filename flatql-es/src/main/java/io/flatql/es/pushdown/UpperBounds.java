package io.flatql.es.pushdown;

import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Finds a number that a column cannot exceed in the rows that meet some conditions. */
public final class UpperBounds {
  private UpperBounds() {}

  /** Infinity if the conditions set no bound. */
  public static double of(Symbol column, List<Expr> conditions) {
    return conditions.stream()
        .mapToDouble(condition -> of(column, condition))
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  private static double of(Symbol column, Expr original) {
    Expr condition = Conditions.restate(original);
    if (condition instanceof And and) {
      return of(column, and.terms());
    }
    if (condition instanceof Or or) {
      return or.terms().stream().mapToDouble(term -> of(column, term)).max().orElseThrow();
    }
    ValueTest test = ValueTest.of(condition);
    if (test == null || !Operands.withoutWidening(test.operand()).equals(column)) {
      return Double.POSITIVE_INFINITY;
    }
    if (test instanceof ValueTest.OneOf oneOf) {
      return oneOf.values().stream()
          .mapToDouble(value -> ((Number) value).doubleValue())
          .max()
          .orElse(0);
    }
    return test instanceof ValueTest.Between between && between.upper() != null
        ? ((Number) between.upper().value()).doubleValue()
        : Double.POSITIVE_INFINITY;
  }
}
