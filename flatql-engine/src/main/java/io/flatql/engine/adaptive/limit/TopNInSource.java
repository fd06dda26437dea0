package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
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
    return Offers.firstRows(scan, top.needed(wanted), top.order(), top.count(), planning)
        .map(read -> read.map(top::cut));
  }
}
