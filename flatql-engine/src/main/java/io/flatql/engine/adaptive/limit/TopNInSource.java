package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import java.util.Set;

/** Has a table's source find its first rows. */
public final class TopNInSource implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    FilteredScan scan = top == null ? null : FilteredScan.of(top.input()).orElse(null);
    if (top == null || scan == null) {
      return Decision.pass();
    }
    Limit limit = top.limit();
    boolean skips = !top.order().isEmpty();
    Work work =
        skips
            ? new Work.TopRows(top.order(), top.count(), limit.offset())
            : new Work.AnyRows(top.count());
    return Offers.offer(scan, top.needed(wanted), work, planning)
        .map(
            read ->
                read.map(
                    rows ->
                        new PhysicalPlan.LimitExec(
                            rows, limit.count(), skips ? 0 : limit.offset())));
  }
}
