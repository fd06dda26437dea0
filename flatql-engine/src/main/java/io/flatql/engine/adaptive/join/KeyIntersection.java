package io.flatql.engine.adaptive.join;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A semi-join reduction in both directions. When two large tables share few keys, it fetches only
 * the distinct keys of each, and narrows both tables to those that they share.
 */
public final class KeyIntersection implements Strategy {
  private static final int SAMPLED_ROWS = 128;

  /** The share of sampled keys that may occur in the other table. */
  private static final double FEW_SHARED = 0.2;

  private record Side(PlanNode plan, FilteredScan scan, Symbol key) {}

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof LogicalJoin join && join.kind() == JoinKind.INNER)
        || !join.children().stream()
            .allMatch(
                side -> FilteredScan.of(side).isPresent() && TableScanner.anyUsesKeys(side))) {
      return Decision.pass();
    }
    List<Comparison> keys =
        JoinKeys.of(join.condition(), join.left().outputs(), join.right().outputs()).keys();
    long large = planning.costs().largeRows();
    if (keys.size() != 1
        || !(keys.get(0).left() instanceof Symbol leftKey
            && keys.get(0).right() instanceof Symbol rightKey)
        || Estimates.guess(join.children(), planning)
            .filter(rows -> Collections.min(rows) < large)
            .isPresent()) {
      return Decision.pass();
    }
    Side left = new Side(join.left(), FilteredScan.of(join.left()).orElseThrow(), leftKey);
    Side right = new Side(join.right(), FilteredScan.of(join.right()).orElseThrow(), rightKey);
    return Estimates.rows(join.children(), planning)
        .then(
            rows ->
                Collections.min(rows) < large
                    ? Staged.done(false)
                    : pays(left, right, rows, planning))
        .then(
            pays ->
                pays
                    ? intersect(join, left, right, keys.get(0), wanted, planning.rereading(join))
                    : Decision.pass());
  }

  private static Staged<Boolean> pays(Side left, Side right, List<Long> rows, Planning planning) {
    CostModel costs = planning.costs();
    return (rows.get(0) <= rows.get(1)
            ? sharesFew(left, right, planning)
            : sharesFew(right, left, planning))
        .then(
            few ->
                !few
                    ? Staged.done(false)
                    : Staged.each(
                            List.of(left, right),
                            (Side side) -> Estimates.distinct(side.scan(), side.key(), planning))
                        .map(
                            keys ->
                                costs.isClearlyLower(
                                    costs.groups((double) keys.get(0) + keys.get(1)),
                                    costs.rows((double) rows.get(0) + rows.get(1)))));
  }

  /** Whether few of the keys in a sample of one side occur in the other. */
  private static Staged<Boolean> sharesFew(Side sampled, Side other, Planning planning) {
    Symbol key = sampled.key().fresh();
    long size = Math.min(SAMPLED_ROWS, planning.costs().pageRows());
    PlanNode keys =
        new Aggregate(new Limit(sampled.plan(), size, 0), Map.of(key, sampled.key()), Map.of());
    return planning
        .fetch(keys, Set.of(key), "sample the join keys")
        .then(
            sample ->
                FilteredScan.of(narrow(other, sample, Comparison.Operator.EQUAL, planning))
                    .map(scan -> Estimates.distinct(scan, other.key(), planning))
                    .orElse(Staged.done(0L))
                    .map(found -> found < FEW_SHARED * sample.rowCount()));
  }

  private static Staged<Decision> intersect(
      LogicalJoin join,
      Side left,
      Side right,
      Comparison equality,
      Set<Symbol> wanted,
      Planning planning) {
    LogicalJoin shared =
        new LogicalJoin(
            JoinKind.INNER,
            Aggregate.distinct(left.plan(), List.of(left.key())),
            Aggregate.distinct(right.plan(), List.of(right.key())),
            equality);
    Symbol key = left.key().fresh();
    return Decision.of(
        planning
            .fetch(
                new Project(shared, Map.of(key, left.key())),
                Set.of(key),
                "intersect the keys of both sides")
            .then(
                keys ->
                    planning.planWithLater(
                        join.with(
                            narrow(left, keys, equality.operator(), planning),
                            narrow(right, keys, equality.operator(), planning),
                            join.condition()),
                        wanted)));
  }

  private static PlanNode narrow(
      Side side, StageRows keys, Comparison.Operator equality, Planning planning) {
    Expr match = new Comparison(equality, keys.node().outputs().get(0), side.key());
    return DynamicFilters.narrow(side.plan(), keys, List.of(match), planning);
  }
}
