package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.FunctionHandle;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import java.util.List;
import java.util.Map;

/** Adds the window functions that share one partitioning and order, and so one sort. */
public record Window(
    PlanNode input, List<Expr> partition, List<SortKey> order, Map<Symbol, WindowCall> calls)
    implements PlanNode {
  /** The handle of a function that no registry holds, because SQL cannot call it. */
  private record RowIdentity() implements FunctionHandle {
    @Override
    public String name() {
      return builtIn().sqlName();
    }

    @Override
    public BuiltIn builtIn() {
      return BuiltIn.ROW_IDENTITY;
    }
  }

  /** Gives each row a BIGINT that no other row has. */
  public static Window identifyingRows(PlanNode input, Symbol identity) {
    AggregateCall function = new AggregateCall(new RowIdentity(), List.of(), identity.type());
    return new Window(
        input,
        List.of(),
        List.of(),
        Map.of(identity, new WindowCall(function, Frame.DEFAULT, false)));
  }

  /** Whether any of the input's rows can be left out without harm to the others' results. */
  public boolean onlyIdentifiesRows() {
    return calls.values().stream().allMatch(call -> call.function().is(BuiltIn.ROW_IDENTITY));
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
