package io.flatql.engine.split;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Sort;

/**
 * Makes every split keep the same rows under a LIMIT. Each split computes the uncut tables for
 * itself, and among rows that tie would keep those that happened to arrive first.
 */
final class Ties {
  private Ties() {}

  /** Whether each LIMIT that chooses rows has a sort that {@link #settle} reaches. */
  static boolean canBeSettled(PlanNode plan) {
    long settled =
        Plans.find(plan, Limit.class).stream().filter(Ties::chooses).filter(Ties::isSorted).count();
    return settled
        == Plans.findEverywhere(plan, Limit.class).stream().filter(Ties::chooses).count();
  }

  /** The plan with every sort continued over all of its columns. */
  static PlanNode settle(PlanNode plan) {
    PlanNode settled = plan.mapChildren(Ties::settle);
    if (settled instanceof Sort sort) {
      return new Sort(
          sort.input(),
          Items.concat(
              sort.order(),
              sort.outputs().stream()
                  .filter(column -> !Items.map(sort.order(), SortKey::expr).contains(column))
                  .map(SortKey::ascending)
                  .toList()));
    }
    return settled;
  }

  private static boolean chooses(Limit limit) {
    return !limit.outputs().isEmpty();
  }

  private static boolean isSorted(PlanNode node) {
    boolean keepsOrder = node instanceof Limit || node instanceof Project || node instanceof Filter;
    return node instanceof Sort || (keepsOrder && isSorted(node.children().get(0)));
  }
}
