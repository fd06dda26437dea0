package io.flatql.engine.adaptive.statement;

import io.flatql.engine.adaptive.aggregate.AggregateInSource;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.TableScanner;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanMapper;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Makes one aggregate of all those that total the same table, each call under its own conditions.
 * One request is one moment, so the table then needs no snapshot either.
 *
 * <pre>
 * count(*) WHERE a   and   sum(x) WHERE b   become   count(*) FILTER a, sum(x) FILTER b WHERE a OR b
 * </pre>
 */
public final class MergeTotals {
  private MergeTotals() {}

  public static PlanNode apply(PlanNode statement, Planning planning) {
    Map<Table, List<Aggregate>> byTable = new LinkedHashMap<>();
    for (Aggregate aggregate : Plans.find(statement, Aggregate.class)) {
      FilteredScan.of(aggregate.input())
          .filter(
              scan ->
                  aggregate.keys().isEmpty()
                      && !aggregate.calls().isEmpty()
                      && TableScanner.anyUsesKeys(scan.scan()))
          .filter(
              scan ->
                  Items.concat(scan.conditions(), aggregate.expressions()).stream()
                      .allMatch(Fallibility::cannotFail))
          .ifPresent(
              scan ->
                  byTable
                      .computeIfAbsent(scan.scan().table(), table -> new ArrayList<>())
                      .add(aggregate));
    }
    PlanNode plan = statement;
    for (List<Aggregate> totals : byTable.values()) {
      if (totals.size() > 1) {
        plan = merge(plan, totals, planning);
      }
    }
    return plan;
  }

  private static PlanNode merge(PlanNode plan, List<Aggregate> totals, Planning planning) {
    Map<TableColumn, Symbol> columns = new LinkedHashMap<>();
    List<Aggregate> renamed =
        Items.map(totals, (Aggregate total) -> overSameColumns(total, columns));
    List<List<Expr>> conditions =
        Items.map(
            renamed, (Aggregate total) -> Exprs.conjuncts(Exprs.and(total.input().expressions())));
    List<Expr> common =
        conditions.get(0).stream()
            .filter(test -> conditions.stream().allMatch(all -> all.contains(test)))
            .toList();
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    List<Expr> alternatives = new ArrayList<>();
    for (int i = 0; i < renamed.size(); i++) {
      Expr own =
          Exprs.and(conditions.get(i).stream().filter(test -> !common.contains(test)).toList());
      alternatives.add(own);
      renamed
          .get(i)
          .calls()
          .forEach(
              (result, call) ->
                  calls.put(
                      result.fresh(),
                      call.with(call.distinct(), Exprs.and(own, call.filter()), call.order())));
    }
    Scan first = FilteredScan.of(totals.get(0).input()).orElseThrow().scan();
    Map<Symbol, TableColumn> read = new LinkedHashMap<>();
    columns.forEach((column, symbol) -> read.put(symbol, column));
    PlanNode rows =
        Filter.of(
            new Scan(first.table(), first.alias(), read),
            alternatives.contains(Literal.TRUE)
                ? common
                : Items.concat(common, List.of(Exprs.or(alternatives))));
    Aggregate merged = new Aggregate(rows, Map.of(), calls);
    if (!AggregateInSource.isAcceptedAsWritten(
        merged, FilteredScan.of(rows).orElseThrow(), planning)) {
      return plan;
    }
    Shared.Definition definition =
        new Shared.Definition(
            "the totals of " + first.table().name(), new PlanWithOutputs(merged, merged.outputs()));
    Map<Symbol, PlanNode> uses = new HashMap<>();
    int position = 0;
    for (Aggregate total : totals) {
      Shared use = definition.use();
      List<Symbol> own = use.outputs().subList(position, position + total.calls().size());
      position += own.size();
      uses.put(total.outputs().get(0), new PlanWithOutputs(use, own).as(total.outputs()));
    }
    return replace(plan, uses);
  }

  /** The aggregate, reading each column of the table under the symbol that all the totals share. */
  private static Aggregate overSameColumns(Aggregate total, Map<TableColumn, Symbol> columns) {
    Map<Symbol, Symbol> shared = new HashMap<>();
    FilteredScan.of(total.input())
        .orElseThrow()
        .scan()
        .columns()
        .forEach(
            (symbol, column) ->
                shared.put(symbol, columns.computeIfAbsent(column, key -> symbol.fresh())));
    UnaryOperator<Expr> rename = expr -> Exprs.replace(expr, shared);
    return (Aggregate)
        total.map(
            new PlanMapper(
                input -> input.mapExpressions(rename), rename, UnaryOperator.identity()));
  }

  /** Replaces each aggregate whose first output is a key of the map. */
  private static PlanNode replace(PlanNode plan, Map<Symbol, PlanNode> uses) {
    PlanNode use =
        plan instanceof Aggregate total && total.keys().isEmpty() && !total.calls().isEmpty()
            ? uses.get(total.outputs().get(0))
            : null;
    return use != null ? use : plan.mapChildren(child -> replace(child, uses));
  }
}
