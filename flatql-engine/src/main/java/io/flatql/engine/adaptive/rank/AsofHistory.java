package io.flatql.engine.adaptive.rank;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Nulls;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Leaves out the history that an ASOF join cannot pick. Of the right rows that come before every
 * left row, only the latest of each key can be the nearest.
 */
public final class AsofHistory {
  private AsofHistory() {}

  /** Plans the right side, which the left side's keys have narrowed already. */
  public static Staged<PhysicalPlan> planRight(
      AsofJoin join, PlanNode right, StageRows left, Set<Symbol> needed, Planning planning) {
    JoinKeys keys = JoinKeys.of(join.condition(), join.left().outputs(), join.right().outputs());
    Comparison match = join.match();
    boolean looksBack =
        match.operator() == Comparison.Operator.GREATER
            || match.operator() == Comparison.Operator.GREATER_OR_EQUAL;
    SortKey nearestFirst = new SortKey(match.right(), looksBack, false);
    StageContents held = left.contents().orElse(null);
    if (held == null
        || !planning.pushdown()
        || join.count() > 1
        || !keys.residual().isEmpty()
        || FilteredScan.of(right).isEmpty()
        || Extremes.tableOf(nearestFirst, right, planning).isEmpty()) {
      return planning.plan(right, needed);
    }
    Expr isHistory =
        new Comparison(match.operator(), held.extreme(match.left(), !looksBack), match.right());
    PlanNode history = planning.restrict(right, List.of(isHistory));
    CostModel costs = planning.costs();
    double cost =
        costs.roundTrips(2)
            + costs.groups((double) left.rowCount())
            + costs.rows((double) left.rowCount());
    Planning twice = planning.rereading(right);
    Symbol nearest = new Symbol("nearest", match.right().type());
    Aggregate latest =
        new Aggregate(
            history,
            Extremes.named(keys.right()),
            Map.of(nearest, Extremes.best(nearestFirst, planning)));
    return Estimates.rows(history, planning)
        .then(
            rows ->
                !costs.isClearlyLower(cost, rows)
                    ? planning.plan(right, needed)
                    : twice
                        .fetch(
                            latest,
                            Set.copyOf(latest.outputs()),
                            "find the last row of each key's history")
                        .then(
                            groups -> {
                              if (groups.rowCount() > costs.largeRows()) {
                                return twice.plan(right, needed);
                              }
                              List<List<Literal>> values =
                                  groups
                                      .contents()
                                      .orElseThrow()
                                      .literals(latest.outputs())
                                      .stream()
                                      .filter(group -> !group.get(keys.right().size()).isNull())
                                      .toList();
                              Expr kept =
                                  Exprs.or(
                                      List.of(
                                          Nulls.negation(isHistory),
                                          Extremes.withValues(
                                              keys.right(), match.right(), values)));
                              return twice.plan(twice.restrict(right, List.of(kept)), needed);
                            }));
  }
}
