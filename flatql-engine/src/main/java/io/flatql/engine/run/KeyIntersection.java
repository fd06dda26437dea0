package io.flatql.engine.run;

import io.flatql.engine.fetch.Scans;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Supplied;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * When two large tables share few keys, fetches only the distinct keys of each, and narrows both to
 * those that they share.
 */
final class KeyIntersection {
  private static final int SAMPLED_ROWS = 128;
  private static final double FEW_SHARED = 0.2;

  private final PlanRunner runner;
  private final List<Expr> conditions;

  KeyIntersection(PlanRunner runner, List<Expr> conditions) {
    this.runner = runner;
    this.conditions = conditions;
  }

  /** Replaces the two sides by narrower ones, if that pays. */
  void narrowBoth(List<PlanNode> sides) {
    PlanNode left = sides.get(0);
    PlanNode right = sides.get(1);
    List<Comparison> keys =
        JoinKeys.of(Exprs.and(conditions), left.outputs(), right.outputs()).keys();
    if (!runner.context().options().pushdown()
        || runner.trace().isDryRun()
        || !sides.stream()
            .allMatch(side -> FilteredScan.of(side).isPresent() && Scans.anyUsesKeys(side))
        || keys.size() != 1
        || !(keys.get(0).left() instanceof Symbol leftKey
            && keys.get(0).right() instanceof Symbol rightKey)
        || !pays(left, leftKey, right, rightKey)) {
      return;
    }
    runner.trace().engineStep("intersect the keys of both sides");
    Join shared =
        new Join(
            JoinKind.INNER,
            Aggregate.distinct(left, List.of(leftKey)),
            Aggregate.distinct(right, List.of(rightKey)),
            keys.get(0));
    Symbol key = leftKey.fresh();
    Supplied sharedKeys = runner.fetch(new Project(shared, Map.of(key, leftKey)), Set.of(key));
    sides.set(0, narrowed(left, leftKey, sharedKeys, keys.get(0).operator()));
    sides.set(1, narrowed(right, rightKey, sharedKeys, keys.get(0).operator()));
  }

  private boolean pays(PlanNode left, Symbol leftKey, PlanNode right, Symbol rightKey) {
    List<Long> rows = runner.estimates().of(List.of(left, right));
    if (Collections.min(rows) < runner.sizes().large()) {
      return false;
    }
    Stream.of(left, right).forEach(side -> Scans.table(scanOf(side).scan()).expectSeveralReads());
    boolean sampleLeft = rows.get(0) <= rows.get(1);
    if (sampleLeft
        ? !sharesFew(left, leftKey, right, rightKey)
        : !sharesFew(right, rightKey, left, leftKey)) {
      return false;
    }
    LongSupplier leftKeys = runner.scans().countDistinct(scanOf(left), leftKey);
    LongSupplier rightKeys = runner.scans().countDistinct(scanOf(right), rightKey);
    return 3 * (leftKeys.getAsLong() + rightKeys.getAsLong()) < rows.get(0) + rows.get(1);
  }

  /** Whether few of the keys in a sample of one side occur in the other. */
  private boolean sharesFew(PlanNode sampled, Symbol sampledKey, PlanNode other, Symbol otherKey) {
    Symbol key = sampledKey.fresh();
    PlanNode keys =
        new Aggregate(new Limit(sampled, SAMPLED_ROWS, 0), Map.of(key, sampledKey), Map.of());
    Supplied sample = runner.fetch(keys, Set.of(key));
    long found =
        FilteredScan.of(narrowed(other, otherKey, sample, Comparison.Operator.EQUAL))
            .map(scan -> runner.scans().countDistinct(scan, otherKey).getAsLong())
            .orElse(0L);
    return found < FEW_SHARED * runner.slots().get(sample).rowCount();
  }

  private PlanNode narrowed(
      PlanNode side, Symbol sideKey, Supplied keys, Comparison.Operator equality) {
    return runner.narrowed(
        side, keys, List.of(new Comparison(equality, keys.outputs().get(0), sideKey)));
  }

  private static FilteredScan scanOf(PlanNode side) {
    return FilteredScan.of(side).orElseThrow();
  }
}
