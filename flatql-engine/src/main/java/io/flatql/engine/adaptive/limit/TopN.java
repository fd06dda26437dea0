package io.flatql.engine.adaptive.limit;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Sort;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A limit, taken together with the sort below it. With no sort, the order is empty. */
public record TopN(Limit limit, PlanNode input, List<SortKey> order) {
  /** The node as a top-N, if it is a limit that leaves out the end of its input. */
  public static Optional<TopN> of(PlanNode node) {
    if (!(node instanceof Limit limit) || limit.count() == 0 || limit.end() == Limit.ALL) {
      return Optional.empty();
    }
    return Optional.of(
        limit.input() instanceof Sort sort
            ? new TopN(limit, sort.input(), sort.order())
            : new TopN(limit, limit.input(), List.of()));
  }

  /** How many first rows can matter, those that the offset skips included. */
  public long count() {
    return limit.end();
  }

  /** The wanted columns, and those that the order reads. */
  public Set<Symbol> needed(Set<Symbol> wanted) {
    return Exprs.symbols(Items.map(order, SortKey::expr), wanted);
  }

  /** The order in which the engine sorts the rows of a source: ties go by the wanted columns. */
  public List<SortKey> withTiesBroken(Set<Symbol> wanted) {
    return Items.concat(
        order,
        input.outputs().stream()
            .filter(wanted::contains)
            .filter(column -> order.stream().noneMatch(key -> key.expr().equals(column)))
            .map(SortKey::ascending)
            .toList());
  }

  /** The same top-N of another input. */
  public Limit over(PlanNode other) {
    return new Limit(
        order.isEmpty() ? other : new Sort(other, order), limit.count(), limit.offset());
  }

  /** Applies the limit and the offset to rows that are in order. */
  public PhysicalPlan cut(PhysicalPlan ordered) {
    return new PhysicalPlan.LimitExec(ordered, limit.count(), limit.offset());
  }
}
