package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Window;
import java.util.List;
import java.util.Set;

/** Numbers a table's rows as its source sorts them, so that their ties keep the source's order. */
public final class NumberInSourceOrder implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Window window)
        || !window.onlyIdentifiesRows()
        || window.order().isEmpty()) {
      return Decision.pass();
    }
    Window unordered = new Window(window.input(), List.of(), List.of(), window.calls());
    Set<Symbol> columns = Exprs.symbols(window.expressions(), wanted);
    return FilteredScan.of(window.input())
        .map(
            scan ->
                Offers.firstRows(scan, columns, window.order(), Limit.ALL, planning)
                    .map(read -> read.map(rows -> new PhysicalPlan.WindowExec(rows, unordered))))
        .orElseGet(Decision::pass);
  }
}
