package io.flatql.planner.plan;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import java.util.List;
import java.util.Map;

/** Adds the window functions that share one partitioning and order, and so one sort. */
public record Window(
    PlanNode input, List<Expr> partition, List<SortKey> order, Map<Symbol, WindowCall> calls)
    implements PlanNode {
  @Override
  public List<Symbol> outputs() {
    return Plans.concat(input.outputs(), calls.keySet());
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Window(
        mapper.child(input),
        Exprs.map(partition, mapper::expr),
        mapper.order(order),
        mapper.definitions(calls, call -> call.map(mapper.expressions())));
  }
}
