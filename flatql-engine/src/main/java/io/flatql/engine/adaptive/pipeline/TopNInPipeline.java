package io.flatql.engine.adaptive.pipeline;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import java.util.Set;

/** Has a source run a pipeline for the first rows by an expression, such as {@code a * b}. */
public final class TopNInPipeline implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    Pipeline pipeline =
        Pipeline.candidate(node, planning).filter(Pipeline::returnsUnjoinedRows).orElse(null);
    if (pipeline == null || pipeline.order().isEmpty() || !pipeline.isAccepted(wanted, planning)) {
      return Decision.pass();
    }
    return pipeline.planIf(
        PipelineCosts.hasManyRows(pipeline.scan().scan(), planning), wanted, planning);
  }
}
