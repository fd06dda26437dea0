package io.flatql.planner.bind.step;

import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Union;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Plans several grouping sets as a union of aggregations over one shared input. */
final class GroupingSetUnion {
  private GroupingSetUnion() {}

  /**
   * Plans the sets.
   *
   * @param whole the aggregation by all keys at once, whose symbols the result takes
   * @param masks the symbol of each {@code GROUPING} call, by its arguments
   */
  static PlanNode plan(
      Aggregate whole,
      List<Set<Symbol>> sets,
      Map<List<Symbol>, Symbol> masks,
      Functions functions) {
    // If one set has every key, as in ROLLUP and CUBE, the others are computed from its groups.
    Optional<PartialAggregate> finest =
        sets.contains(whole.keys().keySet())
                && whole.expressions().stream().noneMatch(Exprs::isVolatile)
            ? PartialAggregate.of(
                whole, whole.input().outputs(), List.of(), false, PartialStep.ANYTHING, functions)
            : Optional.empty();
    if (finest.isEmpty()) {
      return union(whole, sets, masks);
    }
    Project results = finest.get().finish(finest.get().partial(whole.input()));
    Map<Symbol, Expr> columns = new LinkedHashMap<>(results.assignments());
    masks.values().forEach(mask -> columns.put(mask, mask));
    return new Project(union((Aggregate) results.input(), sets, masks), columns);
  }

  private static PlanNode union(
      Aggregate whole, List<Set<Symbol>> sets, Map<List<Symbol>, Symbol> masks) {
    Set<Symbol> read = Exprs.symbols(whole.expressions());
    read.retainAll(new HashSet<>(whole.input().outputs()));
    Shared.Definition input =
        new Shared.Definition(
            "grouping sets", new PlanWithOutputs(whole.input(), List.copyOf(read)));
    return new Union(
        Items.concat(whole.outputs(), masks.values()),
        Items.map(sets, set -> branch(whole, input.use(), set, masks.keySet())));
  }

  private static PlanWithOutputs branch(
      Aggregate whole, Shared input, Set<Symbol> set, Set<List<Symbol>> masks) {
    Map<Symbol, Expr> renamed = Plans.zip(input.definition().relation().columns(), input.outputs());
    UnaryOperator<Expr> overInput = expr -> Exprs.replace(expr, renamed);
    Map<Symbol, Expr> keys = new LinkedHashMap<>();
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    List<Expr> values = new ArrayList<>();
    for (Map.Entry<Symbol, Expr> key : whole.keys().entrySet()) {
      Symbol symbol = key.getKey().fresh();
      boolean isInSet = set.contains(key.getKey());
      if (isInSet) {
        keys.put(symbol, overInput.apply(key.getValue()));
      }
      values.add(isInSet ? symbol : Literal.nullOf(symbol.type()));
    }
    whole.calls().forEach((symbol, call) -> calls.put(symbol.fresh(), call.map(overInput)));
    values.addAll(calls.keySet());
    masks.forEach(asked -> values.add(mask(asked, set)));
    return BoundQuery.project(
            new Aggregate(input, keys, calls), values, Items.map(values, Expr::toString))
        .relation();
  }

  private static Literal mask(List<Symbol> asked, Set<Symbol> set) {
    long mask = 0;
    for (Symbol key : asked) {
      mask = (mask << 1) | (set.contains(key) ? 0 : 1);
    }
    return Literal.of(mask);
  }
}
