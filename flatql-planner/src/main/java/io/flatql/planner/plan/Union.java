package io.flatql.planner.plan;

import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** UNION ALL. Each branch's columns have the types of the outputs. */
public record Union(List<Symbol> outputs, List<Relation> branches) implements PlanNode {
  @Override
  public List<PlanNode> children() {
    return Exprs.map(branches, Relation::plan);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Union(mapper.symbols(outputs), Exprs.map(branches, mapper::relation));
  }
}
