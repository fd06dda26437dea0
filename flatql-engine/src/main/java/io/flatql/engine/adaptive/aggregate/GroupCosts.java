package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.Grade;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Weighs fetching a table's groups against fetching its rows. */
final class GroupCosts {
  private GroupCosts() {}

  /** The conditions that save fetching no row, and so might as well be tested on groups. */
  static List<Expr> unpushedConditions(FilteredScan scan, Planning planning) {
    FilteredScan required = scan.only(condition -> !(condition instanceof KeyFilter));
    Map<Expr, Grade> remainder = planning.prepare(required, List.of()).remainder();
    return required.conditions().stream()
        .filter(
            condition ->
                !remainder.getOrDefault(condition, Grade.EXACT).narrows()
                    && !Exprs.isVolatile(condition))
        .toList();
  }

  /**
   * The plan that adds these columns to an aggregate's keys, unless they make too many groups. For
   * one column, counting its values would cost as much as trying: a source that meets too many
   * groups reads the rows.
   */
  static Staged<Decision> unlessTooFine(
      FilteredScan scan,
      List<Symbol> added,
      Planning planning,
      Supplier<Staged<Decision>> grouped) {
    boolean isWorthTrying =
        added.size() <= 1 && added.stream().noneMatch(column -> column.type().isTimestamp());
    return isWorthTrying ? grouped.get() : ifFewGroups(scan, added, planning, grouped);
  }

  /** The plan that groups by the columns, unless the rows cost less than those groups. */
  static Staged<Decision> ifFewGroups(
      FilteredScan scan,
      Collection<Symbol> columns,
      Planning planning,
      Supplier<Staged<Decision>> grouped) {
    CostModel costs = planning.costs();
    Staged<Double> rows =
        Estimates.rows(Filter.of(scan.scan(), scan.conditions()), planning).map(Long::doubleValue);
    return Staged.all(List.of(rows, Estimates.groups(scan, columns, planning)))
        .then(
            counts ->
                costs.groups(counts.get(1)) <= costs.rows(counts.get(0))
                    ? grouped.get()
                    : Decision.decline(
                        "grouping by %s gives nearly as many groups as rows"
                            .formatted(Items.join(columns, ", "))));
  }
}
