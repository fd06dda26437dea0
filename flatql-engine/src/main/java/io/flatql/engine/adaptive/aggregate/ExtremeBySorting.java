package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the least or greatest string of a table as its first row, for a source that can only sort.
 */
public final class ExtremeBySorting implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate)
        || !aggregate.keys().isEmpty()
        || aggregate.calls().size() != 1) {
      return Decision.pass();
    }
    AggregateCall call = aggregate.calls().values().iterator().next();
    FilteredScan scan = FilteredScan.of(aggregate.input()).orElse(null);
    if (scan == null
        || !call.isPlain()
        || !(call.is(BuiltIn.MIN) || call.is(BuiltIn.MAX))
        || !call.type().isTextual()) {
      return Decision.pass();
    }
    List<SortKey> order =
        List.of(new SortKey(call.arguments().get(0), call.is(BuiltIn.MAX), false));
    return Offers.firstRows(scan, Plans.symbolsRead(aggregate), order, 1, planning)
        .map(
            read ->
                read.map(
                    first -> new PhysicalPlan.AggregateExec(first, Map.of(), aggregate.calls())));
  }
}
