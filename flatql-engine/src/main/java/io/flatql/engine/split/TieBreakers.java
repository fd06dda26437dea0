package io.flatql.engine.split;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes every split choose alike among rows that tie. Each split computes the uncut tables for
 * itself, and would otherwise keep, number or pick the rows that happened to arrive first.
 */
final class TieBreakers {
  private final Scan cut;
  private final Map<Shared.Definition, Shared.Definition> definitions = new HashMap<>();

  TieBreakers(Scan cut) {
    this.cut = cut;
  }

  /** Whether each LIMIT that chooses rows has a sort that {@link #settle} reaches. */
  static boolean canBeSettled(PlanNode plan) {
    long settled =
        Plans.find(plan, Limit.class).stream()
            .filter(TieBreakers::chooses)
            .filter(TieBreakers::isSorted)
            .count();
    return settled
        == Plans.findEverywhere(plan, Limit.class).stream().filter(TieBreakers::chooses).count();
  }

  /** The plan with an order over all columns wherever the order of uncut rows can matter. */
  PlanNode settle(PlanNode plan) {
    if (plan instanceof Shared shared) {
      return new Shared(settle(shared.definition()), shared.outputs());
    }
    PlanNode settled = plan.mapChildren(this::settle);
    if (settled instanceof Sort sort) {
      return sortedByAll(sort.input(), sort.order());
    }
    return followsRowOrder(settled) && !Plans.contains(settled, cut::equals)
        ? settled.mapChildren(
            input -> input instanceof Sort ? input : sortedByAll(input, List.of()))
        : settled;
  }

  private Shared.Definition settle(Shared.Definition original) {
    Shared.Definition settled = definitions.get(original);
    if (settled == null) {
      PlanWithOutputs rows = original.relation();
      settled = new Shared.Definition(original.name(), rows.withPlan(settle(rows.plan())));
      definitions.put(original, settled);
    }
    return settled;
  }

  private static boolean followsRowOrder(PlanNode node) {
    return node instanceof AsofJoin
        || (node instanceof Window window && !window.onlyIdentifiesRows())
        || (node instanceof Aggregate aggregate
            && aggregate.calls().values().stream().anyMatch(AggregateCall::followsRowOrder));
  }

  private static PlanNode sortedByAll(PlanNode input, List<SortKey> first) {
    List<SortKey> order =
        Items.concat(
            first,
            input.outputs().stream()
                .filter(column -> !Items.map(first, SortKey::expr).contains(column))
                .map(SortKey::ascending)
                .toList());
    return order.isEmpty() ? input : new Sort(input, order);
  }

  private static boolean chooses(Limit limit) {
    return !limit.outputs().isEmpty();
  }

  private static boolean isSorted(PlanNode node) {
    boolean keepsOrder = node instanceof Limit || node instanceof Project || node instanceof Filter;
    return node instanceof Sort || (keepsOrder && isSorted(node.children().get(0)));
  }
}
