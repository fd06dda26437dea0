package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.SmallFetch;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides, for each filtered table that a top-N joins to its driving table, whether to send its
 * keys or to find its matches by trial.
 */
final class FilteredSides {
  /**
   * The plan after the keys were sent.
   *
   * @param rowsPerMatch how many rows of the driving table are expected for each result
   */
  record Narrowed(PlanNode plan, double rowsPerMatch) {}

  private final TopN top;
  private final DrivingTable driver;
  private final Set<Symbol> needed;
  private final Planning planning;
  private final Set<Scan> considered = new HashSet<>();

  private FilteredSides(TopN top, DrivingTable driver, Set<Symbol> needed, Planning planning) {
    this.top = top;
    this.driver = driver;
    this.needed = needed;
    this.planning = planning;
  }

  static Staged<Narrowed> send(
      TopN top, DrivingTable driver, Set<Symbol> needed, Planning planning) {
    return new FilteredSides(top, driver, needed, planning).next(new Narrowed(top.input(), 1));
  }

  private Staged<Narrowed> next(Narrowed state) {
    List<PlanNode> way = driver.pathIn(state.plan()).map(JoinPath::above).orElse(List.of());
    List<LogicalJoin> joins = new ArrayList<>();
    List<PlanNode> counted = new ArrayList<>();
    for (PlanNode step : way) {
      if (step instanceof LogicalJoin join && join.kind() == JoinKind.INNER) {
        FilteredScan.of(otherSide(join))
            .filter(scan -> !scan.conditions().isEmpty() && !considered.contains(scan.scan()))
            .ifPresent(
                scan -> {
                  joins.add(join);
                  counted.addAll(List.of(otherSide(join), scan.scan()));
                });
      }
    }
    if (joins.isEmpty()) {
      return Staged.done(state);
    }
    considered.add((Scan) counted.get(1));
    Set<Symbol> read = new HashSet<>(needed);
    way.forEach(step -> read.addAll(Plans.symbolsRead(step)));
    // The counts of all sides are asked for at once, though only the first is settled now.
    return Estimates.guessOrAsk(counted, planning)
        .then(rows -> settle(state, joins.get(0), rows.get(0), rows.get(1), read));
  }

  private Staged<Narrowed> settle(
      Narrowed state, LogicalJoin join, long matching, long all, Set<Symbol> read) {
    PlanNode side = otherSide(join);
    double rowsPerMatch = (double) all / Math.max(1, matching);
    Narrowed byTrial = new Narrowed(state.plan(), state.rowsPerMatch() * Math.max(1, rowsPerMatch));
    // A trial reads the driving rows, and looks each of them up.
    if (matching > 2 * top.count() * rowsPerMatch) {
      return next(byTrial);
    }
    Staged<Optional<StageRows>> fetched =
        SmallFetch.suits(side, matching, planning)
            ? SmallFetch.attempt(side, read, "", planning)
            : Staged.done(Optional.empty());
    return fetched
        .then(
            small ->
                small.isPresent()
                    ? Staged.done(small)
                    : Estimates.rows(side, planning)
                        .then(
                            rows ->
                                rows > 2 * matching + planning.costs().smallRows()
                                    ? Staged.done(small)
                                    : planning.fetch(side, read, "").map(Optional::of)))
        .then(rows -> next(rows.map(keys -> withKeys(state, join, keys)).orElse(byTrial)));
  }

  private Narrowed withKeys(Narrowed state, LogicalJoin join, StageRows keys) {
    PlanNode driving = drivesFromLeft(join) ? join.left() : join.right();
    PlanNode narrowed =
        DynamicFilters.narrow(driving, keys, Exprs.conjuncts(join.condition()), planning);
    return new Narrowed(
        Plans.replace(state.plan(), join, join.with(narrowed, keys.node(), join.condition())),
        state.rowsPerMatch());
  }

  private PlanNode otherSide(LogicalJoin join) {
    return drivesFromLeft(join) ? join.right() : join.left();
  }

  private boolean drivesFromLeft(LogicalJoin join) {
    return Plans.contains(join.left(), driver.table()::equals);
  }
}
