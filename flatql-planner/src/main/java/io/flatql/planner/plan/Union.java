package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;

/** UNION ALL. Each branch's columns have the types of the outputs. */
public record Union(List<Symbol> outputs, List<PlanWithOutputs> branches) implements PlanNode {
  /** Each output with the branch's column that supplies it. */
  public Map<Symbol, Expr> columnsOf(PlanWithOutputs branch) {
    return Plans.zip(outputs, branch.columns());
  }

  @Override
  public List<PlanNode> children() {
    return Items.map(branches, PlanWithOutputs::plan);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Union(mapper.symbols(outputs), Items.map(branches, mapper::relation));
  }
}
