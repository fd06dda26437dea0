package io.flatql.planner.optimize;

import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.ScaledDistance;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Sort;
import java.util.ArrayList;
import java.util.List;

/**
 * Restates an order in terms that a source can sort by.
 *
 * <pre>
 * Sort[NULL, a, -b / 1e6]   becomes   Sort[a, b DESC]
 * </pre>
 *
 * A column puts rows in one of the orders that a monotone function of it allows, but splits the
 * function's ties. So only the last term, which leaves those ties open, is replaced.
 */
final class SimplifyOrders {
  private SimplifyOrders() {}

  static PlanNode apply(PlanNode original) {
    PlanNode plan = original.mapChildren(SimplifyOrders::apply);
    if (!(plan instanceof Sort sort)) {
      return plan;
    }
    // Ties must come alike with and without a limit, under which the projections are merged.
    PlanNode lowered = MergeProjections.lowerSort(sort);
    Sort merged = Plans.find(lowered, Sort.class).get(0);
    Sort simpler = simplify(merged);
    return simpler.order().equals(merged.order()) ? sort : Plans.replace(lowered, merged, simpler);
  }

  private static Sort simplify(Sort sort) {
    List<SortKey> order = new ArrayList<>(sort.order());
    order.removeIf(key -> key.expr() instanceof Literal);
    if (order.isEmpty()) {
      return sort;
    }
    // The order of a sort below settles this one's ties.
    if (!Plans.contains(sort.input(), Sort.class::isInstance)) {
      order.add(byColumn(order.remove(order.size() - 1)));
    }
    return new Sort(sort.input(), List.copyOf(order));
  }

  /**
   * NaN stays the greatest value under a falling function, so a floating column cannot stand in.
   */
  private static SortKey byColumn(SortKey key) {
    return MonotoneChain.of(key.expr())
        .filter(
            chain ->
                chain.direction() == Monotonicity.INCREASING
                    || (chain.direction() == Monotonicity.DECREASING
                        && !chain.column().type().isFloating()))
        .map(chain -> chain.orderOfColumn(key))
        .or(
            () ->
                ScaledDistance.of(key.expr())
                    .map(
                        distance ->
                            new SortKey(distance.metres(), key.descending(), key.nullsFirst())))
        .orElse(key);
  }
}
