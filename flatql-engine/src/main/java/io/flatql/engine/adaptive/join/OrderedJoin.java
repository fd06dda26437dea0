package io.flatql.engine.adaptive.join;

import io.flatql.engine.adaptive.rank.AsofHistory;
import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.scan.SmallFetch;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import java.util.Set;

/**
 * Plans a join whose sides cannot change places: an outer, semi, anti or ASOF join. Keys go from
 * the narrower side to the other, in the directions that keep every row that the join must keep.
 */
public final class OrderedJoin implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (node instanceof AsofJoin asof) {
      Expr condition = Exprs.and(asof.condition(), asof.match());
      return Decision.of(
          new Sides(node, asof.kind(), Exprs.conjuncts(condition), wanted, planning).plan());
    }
    return node instanceof LogicalJoin join
        ? Decision.of(
            new Sides(node, join.kind(), Exprs.conjuncts(join.condition()), wanted, planning)
                .plan())
        : Decision.pass();
  }

  private record Sides(
      PlanNode join, JoinKind kind, List<Expr> conditions, Set<Symbol> wanted, Planning planning) {
    Staged<PhysicalPlan> plan() {
      if (conditions.isEmpty() && SmallFetch.isCertainlySmall(right(), planning)) {
        return sideBySide(false);
      }
      if (kind != JoinKind.FULL
          && SmallFetch.isCertainlySmall(left(), planning)
          && TableScanner.anyUsesKeys(right())) {
        return planning.fetch(left(), needed(), "").then(rows -> afterLeft(rows, Limit.ALL));
      }
      List<Long> guesses = Estimates.guess(join.children(), planning).orElse(null);
      if (guesses == null || kind == JoinKind.FULL) {
        return byEstimates();
      }
      boolean rightFirst = startsRight(guesses);
      PlanNode first = rightFirst ? right() : left();
      if (!SmallFetch.suits(first, guesses.get(rightFirst ? 1 : 0), planning)) {
        return byEstimates();
      }
      return SmallFetch.attempt(first, needed(), "", planning)
          .then(
              small ->
                  small
                      .map(rows -> rightFirst ? afterRight(rows) : afterLeft(rows, guesses.get(1)))
                      .orElseGet(this::byEstimates));
    }

    private Staged<PhysicalPlan> byEstimates() {
      return Estimates.rows(join.children(), planning).then(this::byEstimates);
    }

    private Staged<PhysicalPlan> byEstimates(List<Long> rows) {
      if (startsRight(rows)) {
        return planning.fetch(right(), needed(), "").then(this::afterRight);
      }
      long leftRows = rows.get(0);
      long rightRows = rows.get(1);
      long worthHolding = Math.max(rightRows, planning.costs().pageRows());
      boolean leftIsLarger =
          leftRows > worthHolding
              && FilteredScan.of(left()).filter(this::isCountedExactly).isPresent();
      if (kind == JoinKind.FULL || leftIsLarger || !TableScanner.anyUsesKeys(right())) {
        return sideBySide(leftRows < rightRows);
      }
      // The left side is read until it ends, or proves too large for its keys to narrow the right.
      return planning
          .plan(left(), needed())
          .then(
              plan ->
                  planning.facts().ask(new Question.Materialise(left(), plan, "", worthHolding)))
          .then(
              held -> {
                PhysicalPlan read = new PhysicalPlan.StageScan(held.node(), true);
                return held.rowCount() > worthHolding
                    ? planning.plan(right(), needed()).map(all -> joined(read, all, false))
                    : afterLeft(held, read, rightRows);
              });
    }

    private boolean isCountedExactly(FilteredScan scan) {
      return scan.conditions().stream()
          .allMatch(
              test ->
                  test instanceof KeyFilter || Offers.grade(scan.scan(), test, planning).narrows());
    }

    private boolean startsRight(List<Long> rows) {
      return !kind.keepsUnmatchedLeft() && rows.get(1) < rows.get(0);
    }

    private Staged<PhysicalPlan> sideBySide(boolean buildLeft) {
      return Staged.each(join.children(), (PlanNode side) -> planning.plan(side, needed()))
          .map(sides -> joined(sides.get(0), sides.get(1), buildLeft));
    }

    private Staged<PhysicalPlan> afterLeft(StageRows rows, long rightRows) {
      return afterLeft(rows, Planning.readFetched(left(), rows), rightRows);
    }

    private Staged<PhysicalPlan> afterLeft(StageRows rows, PhysicalPlan read, long rightRows) {
      return planMatches(rows).map(matches -> joined(read, matches, rows.rowCount() < rightRows));
    }

    private Staged<PhysicalPlan> planMatches(StageRows left) {
      if (!(join instanceof AsofJoin asof)) {
        return planning.plan(DynamicFilters.narrow(right(), left, conditions, planning), needed());
      }
      // The keys and the time go apart, since a bound for each key would leave out few more rows.
      PlanNode ofKeys =
          DynamicFilters.narrow(right(), left, Exprs.conjuncts(asof.condition()), planning);
      PlanNode inTime = DynamicFilters.narrow(ofKeys, left, List.of(asof.match()), planning);
      return AsofHistory.planRight(asof, inTime, left, needed(), planning);
    }

    private Staged<PhysicalPlan> afterRight(StageRows rows) {
      return planning
          .plan(DynamicFilters.narrow(left(), rows, conditions, planning), needed())
          .map(matches -> joined(matches, Planning.readFetched(right(), rows), false));
    }

    private PhysicalPlan joined(PhysicalPlan left, PhysicalPlan right, boolean buildLeft) {
      return join instanceof AsofJoin asof
          ? new PhysicalPlan.AsofJoinExec(asof, left, right)
          : new PhysicalPlan.HashJoinExec((LogicalJoin) join, left, right, buildLeft, wanted);
    }

    private Set<Symbol> needed() {
      return Exprs.symbols(join.expressions(), wanted);
    }

    private PlanNode left() {
      return join.children().get(0);
    }

    private PlanNode right() {
      return join.children().get(1);
    }
  }
}
