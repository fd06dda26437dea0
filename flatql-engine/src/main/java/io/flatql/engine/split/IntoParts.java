package io.flatql.engine.split;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** About so many shares of the largest table that can be cut. Any statement has one part. */
public record IntoParts(int count) implements SplitScheme {
  public IntoParts {
    if (count < 1 || count > MOST_SHARES) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "The number of parts must be from 1 to " + MOST_SHARES + ", not " + count);
    }
  }

  @Override
  public void check(BoundQuery query) {
    var unused = candidates(query.relation().plan());
  }

  @Override
  public List<SplitShare> divide(
      BoundQuery query, Functions functions, ExecutionContext context, StatementTrace trace) {
    PlanNode plan = query.relation().plan();
    List<FilteredScan> candidates = candidates(plan);
    if (candidates.isEmpty()) {
      return List.of(new SplitShare.Whole());
    }
    TableScanner scans = new TableScanner(context, trace);
    FilteredScan largest =
        Collections.max(
            candidates,
            Comparator.comparingLong(
                scan -> scans.prepare(scan, List.of()).estimateRows().getAsLong()));
    List<Long> boundaries = scans.prepare(largest, List.of()).boundaries(count);
    if (boundaries.isEmpty()) {
      return List.of(new SplitShare.Whole());
    }
    ScanAddress scan = ScanAddress.of(largest.scan(), plan);
    List<SplitShare> shares = new ArrayList<>();
    long start = 0;
    for (long end : Items.concat(boundaries, List.of(Long.MAX_VALUE))) {
      shares.add(new SplitShare.Part(scan, new SourcePredicate.Positions(start, end)));
      start = end;
    }
    return shares;
  }

  @Override
  public String toString() {
    return Nouns.counted(count, "part");
  }

  /** The scans that can be cut; none if there is nothing to cut. */
  private List<FilteredScan> candidates(PlanNode plan) {
    List<Scan> scans = count == 1 ? List.of() : Plans.findEverywhere(plan, Scan.class);
    List<Scan> usable = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Scan scan : scans) {
      SplitRestrictions.toParts(plan, scan)
          .ifPresentOrElse(
              reason -> reasons.add("by " + scan.alias() + ": " + reason), () -> usable.add(scan));
    }
    if (usable.isEmpty() && !reasons.isEmpty()) {
      throw SplitScheme.refusal(reasons);
    }
    return Items.map(usable, scan -> FilteredScan.in(plan, scan));
  }
}
