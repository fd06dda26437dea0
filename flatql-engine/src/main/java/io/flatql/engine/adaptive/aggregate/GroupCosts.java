package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import java.util.Collection;
import java.util.function.Supplier;

/** Weighs fetching a table's groups against fetching its rows. */
final class GroupCosts {
  private GroupCosts() {}

  /** The plan that groups by the columns, unless the rows cost less than those groups. */
  static Staged<Decision> ifFewGroups(
      FilteredScan scan,
      Collection<Symbol> columns,
      Planning planning,
      Supplier<Staged<Decision>> grouped) {
    CostModel costs = planning.costs();
    return Estimates.rows(Filter.of(scan.scan(), scan.conditions()), planning)
        .then(
            rows ->
                rows <= costs.pageRows()
                    ? Decision.decline("the rows fit in one request")
                    : Estimates.groups(scan, columns, planning)
                        .then(
                            groups ->
                                costs.groups(groups) <= costs.rows((double) rows)
                                    ? grouped.get()
                                    : Decision.decline(
                                        "grouping by %s gives nearly as many groups as rows"
                                            .formatted(Items.join(columns, ", ")))));
  }
}
