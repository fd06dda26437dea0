package io.flatql.planner.plan;

import io.flatql.planner.expression.Symbol;
import java.util.List;

/** A plan and the outputs of it that are wanted, by position. One symbol may stand twice. */
public record PlanWithOutputs(PlanNode plan, List<Symbol> columns) {
  public PlanWithOutputs withPlan(PlanNode newPlan) {
    return new PlanWithOutputs(newPlan, columns);
  }

  /** The plan, with the wanted columns under the given symbols. */
  public PlanNode as(List<Symbol> names) {
    return new Project(plan, Plans.zip(names, columns));
  }
}
