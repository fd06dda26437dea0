package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Project;
import java.util.Set;

/** Plans the final step of a split aggregate in the engine, so that it is not split again. */
final class FinalStep {
  private FinalStep() {}

  static Staged<PhysicalPlan> plan(Project results, Planning planning) {
    Aggregate merge = (Aggregate) results.input();
    return planning
        .inEngine(
            new Work.Groups(merge.keys(), merge.calls()).toString(),
            "it aggregates joined or computed rows")
        .planInput(merge, Set.of())
        .map(
            rows ->
                new PhysicalPlan.ProjectExec(
                    new PhysicalPlan.AggregateExec(rows, merge.keys(), merge.calls()),
                    results.assignments()));
  }
}
