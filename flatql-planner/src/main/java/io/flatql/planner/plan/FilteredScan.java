package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A scan with the conjuncts directly above it: what a source is asked for. */
public record FilteredScan(Scan scan, List<Expr> conditions) {
  public static Optional<FilteredScan> of(PlanNode plan) {
    if (plan instanceof Filter filter && filter.input() instanceof Scan scan) {
      return Optional.of(new FilteredScan(scan, Exprs.conjuncts(filter.condition())));
    }
    return plan instanceof Scan scan
        ? Optional.of(new FilteredScan(scan, List.of()))
        : Optional.empty();
  }

  /** A scan of the plan, with whatever conditions stand on it. */
  public static FilteredScan in(PlanNode plan, Scan scan) {
    return of(nodeIn(plan, scan)).orElseThrow();
  }

  /** The filter directly above a scan of the plan, or else the scan. */
  public static PlanNode nodeIn(PlanNode plan, Scan scan) {
    return Plans.findEverywhere(plan, Filter.class).stream()
        .filter(filter -> filter.input() == scan)
        .<PlanNode>map(filter -> filter)
        .findFirst()
        .orElse(scan);
  }

  /** The scan with just the conditions that pass the test. */
  public FilteredScan only(Predicate<Expr> test) {
    return new FilteredScan(scan, conditions.stream().filter(test).toList());
  }

  public FilteredScan and(Expr condition) {
    return new FilteredScan(scan, Items.concat(conditions, List.of(condition)));
  }
}
