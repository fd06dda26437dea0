package io.flatql.planner.plan;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import java.util.List;
import java.util.Optional;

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
}
