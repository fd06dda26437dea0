package io.flatql.engine.split;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A column of a scanned table, which the statement itself may not read. */
record ScanColumn(Scan scan, TableColumn column, Symbol symbol) {
  static ScanColumn of(Scan scan, TableColumn column) {
    Symbol symbol =
        scan.columns().entrySet().stream()
            .filter(read -> read.getValue().equals(column))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElseGet(() -> new Symbol(column.name(), column.type()));
    return new ScanColumn(scan, column, symbol);
  }

  /** The plan over only those rows of the scan whose value meets a condition. */
  PlanNode keep(PlanNode plan, Function<Symbol, Expr> condition) {
    Map<Symbol, TableColumn> columns = new LinkedHashMap<>(scan.columns());
    columns.put(symbol, column);
    List<Expr> conditions = Items.concat(conditions(plan), List.of(condition.apply(symbol)));
    return Plans.replace(
        plan, FilteredScan.nodeIn(plan, scan), Filter.of(reading(columns), conditions));
  }

  /** This column alone, under those of the scan's conditions that read no other. */
  PlanNode alone(PlanNode plan) {
    return Filter.of(
        reading(Map.of(symbol, column)),
        conditions(plan).stream().filter(term -> Exprs.readsOnly(term, List.of(symbol))).toList());
  }

  @Override
  public String toString() {
    return scan.alias() + "." + column.name();
  }

  private List<Expr> conditions(PlanNode plan) {
    return FilteredScan.in(plan, scan).conditions();
  }

  private Scan reading(Map<Symbol, TableColumn> columns) {
    return new Scan(scan.table(), scan.alias(), columns);
  }
}
