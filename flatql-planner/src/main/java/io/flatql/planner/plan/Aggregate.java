package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;

/**
 * One row per distinct combination of keys; with no keys, exactly one row. With no calls it is
 * DISTINCT. A key that maps to itself passes through.
 */
public record Aggregate(PlanNode input, Map<Symbol, Expr> keys, Map<Symbol, AggregateCall> calls)
    implements PlanNode {
  public static Aggregate distinct(PlanNode input, List<Symbol> columns) {
    return new Aggregate(input, Plans.zip(columns, columns), Map.of());
  }

  @Override
  public List<Symbol> outputs() {
    return Items.concat(keys.keySet(), calls.keySet());
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Aggregate(
        mapper.child(input),
        mapper.definitions(keys, mapper::expr),
        mapper.definitions(calls, call -> call.map(mapper.expressions())));
  }
}
