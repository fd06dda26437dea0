package io.flatql.engine.split;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.exec.PlanRunner;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Sort;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One share per interval in which a table has rows, in order, and last one for its NULL times. */
public record ByInterval(String column, TimeGrid grid) implements SplitScheme {
  @Override
  public void check(BoundQuery query) {
    var unused = choose(query);
  }

  @Override
  public List<SplitShare> divide(
      BoundQuery query, Functions functions, ExecutionContext context, StatementTrace trace) {
    ScanColumn time = choose(query).orElse(null);
    if (time == null) {
      return List.of(new SplitShare.Whole());
    }
    PlanNode plan = query.relation().plan();
    ScanAddress scan = ScanAddress.of(time.scan(), plan);
    String name = time.column().name();
    List<SplitShare> shares = new ArrayList<>();
    try (Operator starts =
        PlanRunner.run(starts(time, plan, functions), functions, context, trace)) {
      starts.forEach(
          batch -> {
            requireFew(shares.size() + batch.rowCount());
            for (int row = 0; row < batch.rowCount(); row++) {
              shares.add(
                  batch.column(0).get(row) instanceof Instant start
                      ? new SplitShare.Period(scan, name, start, grid.after(start))
                      : new SplitShare.Timeless(scan, name));
            }
          });
    }
    return shares.isEmpty() ? List.of(new SplitShare.Timeless(scan, name)) : shares;
  }

  @Override
  public String toString() {
    return "intervals of " + grid + " on " + column;
  }

  /** Leaving out conditions on other columns may add empty shares, but lets the source group. */
  private PlanWithOutputs starts(ScanColumn time, PlanNode plan, Functions functions) {
    Symbol start = time.symbol().fresh();
    Aggregate distinct =
        new Aggregate(
            time.alone(plan), Map.of(start, grid.startOf(time.symbol(), functions)), Map.of());
    return new PlanWithOutputs(
        new Sort(distinct, List.of(SortKey.ascending(start))), List.of(start));
  }

  private void requireFew(int shares) {
    if (shares > MOST_SHARES) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "There are more than " + MOST_SHARES + " " + this + ". Choose a longer interval");
    }
  }

  /** The column to cut by; none if the optimiser has left no table to read. */
  private Optional<ScanColumn> choose(BoundQuery query) {
    PlanNode plan = query.relation().plan();
    if (Plans.findEverywhere(plan, Scan.class).isEmpty()) {
      return Optional.empty();
    }
    List<ScanColumn> usable = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (ScanColumn time : timestamps(new ColumnLookup(query).find(column))) {
      SplitRestrictions.toIntervals(plan, time.scan(), time.symbol(), grid)
          .ifPresentOrElse(
              reason -> reasons.add("by " + time + ": " + reason), () -> usable.add(time));
    }
    if (usable.size() > 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "The column to split by could be %s. Name it with an alias that only its table has"
              .formatted(Items.join(usable, " or ")));
    }
    return Optional.of(usable.stream().findFirst().orElseThrow(() -> SplitScheme.refusal(reasons)));
  }

  private static List<ScanColumn> timestamps(List<ScanColumn> named) {
    List<ScanColumn> times =
        named.stream().filter(candidate -> candidate.column().type().isTimestamp()).toList();
    if (times.isEmpty()) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "Intervals need a TIMESTAMP column, and %s is %s. Name another, or split into parts"
              .formatted(named.get(0), named.get(0).column().type()));
    }
    return times;
  }
}
