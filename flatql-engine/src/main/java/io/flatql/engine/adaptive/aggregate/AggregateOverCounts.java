package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.type.ScalarType;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes any aggregate of columns that have few values. It fetches each combination of them once,
 * with its count, and repeats it that often in the engine.
 */
public final class AggregateOverCounts implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || !TableScanner.anyUsesKeys(node)) {
      return Decision.pass();
    }
    FilteredScan scan = FilteredScan.of(aggregate.input()).orElse(null);
    Functions functions = planning.functions();
    if (scan == null
        || aggregate.calls().values().stream()
            .anyMatch(call -> call.followsRowOrder() && call.order().isEmpty())
        || PartialAggregate.of(
                aggregate, scan.scan().outputs(), List.of(), false, PartialStep.ANYTHING, functions)
            .isPresent()) {
      return Decision.pass();
    }
    // The aggregate's own keys stay as they are, so that a time bucket does not become its
    // instants.
    List<Expr> keys = List.copyOf(new LinkedHashSet<>(aggregate.keys().values()));
    Set<Symbol> measured = new LinkedHashSet<>();
    aggregate.calls().values().forEach(call -> measured.addAll(Exprs.symbols(call.inputs())));
    Map<Expr, Symbol> grouped = new LinkedHashMap<>();
    for (Expr key : Items.concat(keys, measured)) {
      grouped.put(
          key, key instanceof Symbol column ? column : new Symbol(key.toString(), key.type()));
    }
    Symbol count = new Symbol("count(*)", ScalarType.BIGINT);
    Aggregate counted =
        new Aggregate(
            aggregate.input(),
            Plans.zip(List.copyOf(grouped.values()), List.copyOf(grouped.keySet())),
            Map.of(count, functions.aggregate(BuiltIn.COUNT, List.of())));
    Expr repeats = functions.scalar(BuiltIn.RANGE, List.of(count));
    PlanNode rows =
        new Unnest(counted, Map.of(new Symbol("repeat", ScalarType.BIGINT), repeats), null);
    Map<Symbol, Expr> finalKeys = new LinkedHashMap<>(aggregate.keys());
    finalKeys.replaceAll((symbol, key) -> Exprs.replace(key, grouped));
    List<Symbol> columns =
        grouped.keySet().stream().filter(Symbol.class::isInstance).map(Symbol.class::cast).toList();
    return GroupCosts.ifFewGroups(
        scan,
        columns,
        planning,
        () ->
            Decision.of(
                planning.planWithLater(new Aggregate(rows, finalKeys, aggregate.calls()), wanted)));
  }
}
