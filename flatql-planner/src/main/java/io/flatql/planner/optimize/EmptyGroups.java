package io.flatql.planner.optimize;

import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Gives each outer row its group's aggregates, or what they are over no rows if it has no group.
 */
final class EmptyGroups {

  private EmptyGroups() {}

  /**
   * Joins the outer rows to their groups.
   *
   * @param grouped a keyless aggregate, grouped by the outer values
   */
  static PlanNode join(PlanNode outer, List<Symbol> outerValues, DecorrelatedRows grouped) {
    Aggregate groups = (Aggregate) grouped.plan();
    return join(
        outer,
        groups.calls(),
        calls ->
            new LogicalJoin(
                JoinKind.LEFT,
                outer,
                new Aggregate(groups.input(), groups.keys(), calls),
                grouped.matching(outerValues)));
  }

  /**
   * Joins the outer rows to the results of some calls.
   *
   * @param leftJoin given the calls under other symbols, makes a join in which those are NULL for
   *     an outer row that has no group
   */
  static PlanNode join(
      PlanNode outer,
      Map<Symbol, AggregateCall> wanted,
      Function<Map<Symbol, AggregateCall>, PlanNode> leftJoin) {
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    Map<Symbol, AggregateCall> overNothing = new LinkedHashMap<>();
    Map<Symbol, Symbol> noInputs = new LinkedHashMap<>();
    for (AggregateCall call : wanted.values()) {
      Exprs.symbols(call.inputs()).forEach(input -> noInputs.put(input, input.fresh()));
    }
    List<Symbol> kept = outer.outputs();
    Map<Symbol, Expr> results = Plans.zip(kept, kept);
    for (Map.Entry<Symbol, AggregateCall> entry : wanted.entrySet()) {
      Symbol result = entry.getKey();
      AggregateCall call = entry.getValue();
      Symbol value = result.fresh();
      calls.put(value, call);
      if (call.has(Trait.NULL_WHEN_EMPTY)) {
        results.put(result, value);
      } else if (call.is(BuiltIn.COUNT)) {
        results.put(result, new Coalesce(List.of(value, Literal.of(0))));
      } else {
        Symbol empty = result.fresh();
        overNothing.put(empty, call.map(expr -> Exprs.replace(expr, noInputs)));
        results.put(result, new Coalesce(List.of(value, empty)));
      }
    }
    PlanNode joined = leftJoin.apply(calls);
    if (!overNothing.isEmpty()) {
      joined =
          LogicalJoin.cross(
              joined,
              new Aggregate(Values.empty(List.copyOf(noInputs.values())), Map.of(), overNothing));
    }
    return new Project(joined, results);
  }
}
