package io.flatql.engine.adaptive.pipeline;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Scan;
import java.util.List;
import java.util.Set;

/**
 * Has a source run a pipeline for the rows under a condition that it cannot otherwise apply, such
 * as {@code a > 100 * b}. A condition on a column with few values is better tested on those.
 */
public final class FilterInPipeline implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    Pipeline pipeline =
        Pipeline.candidate(node, planning).filter(Pipeline::returnsUnjoinedRows).orElse(null);
    if (pipeline == null || !pipeline.order().isEmpty() || pipeline.hasSimpleConditions()) {
      return Decision.pass();
    }
    List<Set<Symbol>> tested =
        planning.prepare(pipeline.scan(), List.of()).remainder().entrySet().stream()
            .filter(condition -> !condition.getValue().narrows())
            .map(condition -> Exprs.symbols(condition.getKey()))
            .toList();
    if (tested.isEmpty() || !pipeline.isAccepted(wanted, planning)) {
      return Decision.pass();
    }
    Scan scan = pipeline.scan().scan();
    Staged<Boolean> fetchesMuch =
        Staged.each(
                tested,
                (Set<Symbol> columns) ->
                    columns.size() == 1
                        ? PipelineCosts.hasManyGroups(scan, columns, planning)
                        : PipelineCosts.hasManyRows(scan, planning))
            .map(many -> many.contains(true));
    return pipeline.planIf(fetchesMuch, wanted, planning);
  }
}
