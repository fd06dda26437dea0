package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import java.util.List;
import java.util.Map;

/** Adds the window functions that share one partitioning and order, and so one sort. */
public record Window(
    PlanNode input, List<Expr> partition, List<SortKey> order, Map<Symbol, WindowCall> calls)
    implements PlanNode {
  /** Like {@code row_number}, but the numbers need only differ. SQL cannot call it. */
  public static final String ROW_IDENTITY = "row_identity";

  /** Gives each row a BIGINT that no other row has. */
  public static Window identifyingRows(PlanNode input, Symbol identity) {
    AggregateCall function = new AggregateCall(ROW_IDENTITY, List.of(), identity.type());
    return new Window(
        input,
        List.of(),
        List.of(),
        Map.of(identity, new WindowCall(function, Frame.DEFAULT, false)));
  }

  /** Whether any of the input's rows can be left out without harm to the others' results. */
  public boolean onlyIdentifiesRows() {
    return calls.values().stream().allMatch(call -> call.function().name().equals(ROW_IDENTITY));
  }

  @Override
  public List<Symbol> outputs() {
    return Items.concat(input.outputs(), calls.keySet());
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Window(
        mapper.child(input),
        Items.map(partition, mapper::expr),
        mapper.order(order),
        mapper.definitions(calls, call -> call.map(mapper.expressions())));
  }
}
