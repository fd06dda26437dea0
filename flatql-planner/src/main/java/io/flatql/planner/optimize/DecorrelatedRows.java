package io.flatql.planner.optimize;

import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A decorrelated subquery: its rows for all outer values at once.
 *
 * @param values the columns that say which outer value a row belongs to
 */
record DecorrelatedRows(PlanNode plan, List<Symbol> values) {
  DecorrelatedRows withPlan(PlanNode newPlan) {
    return new DecorrelatedRows(newPlan, values);
  }

  /** The condition that pairs these rows with rows that have the same outer value. */
  Expr matching(List<Symbol> others) {
    return Exprs.and(
        IntStream.range(0, values.size())
            .mapToObj(i -> Comparison.notDistinct(others.get(i), values.get(i)))
            .toList());
  }
}
