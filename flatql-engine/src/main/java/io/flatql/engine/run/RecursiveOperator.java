package io.flatql.engine.run;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.fetch.FetchedRows;
import io.flatql.engine.fetch.Scans;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Relation;
import io.flatql.planner.plan.Shared;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a recursive CTE a round at a time, so that a LIMIT above can end it. */
final class RecursiveOperator implements Operator {
  private static final int MOST_ROUNDS = 1_000_000;

  /** A request costs about as much as so many rows do. */
  private static final int ROWS_PER_REQUEST = 500;

  private final PlanRunner runner;
  private final Recursive recursive;

  private final GroupTable seen;
  private final Reservation seenMemory;
  private Relation step;

  /** How many more rows the rounds may fetch before reading their tables once would be cheaper. */
  private long allowance;

  private @Nullable BatchStore lastRows;
  private int nextBatch;
  private int rounds;

  RecursiveOperator(PlanRunner runner, Recursive recursive) {
    this.runner = runner;
    this.recursive = recursive;
    this.step = recursive.step().withPlan(shareConstantParts(recursive.step().plan(), true));
    this.seen = GroupTable.of(Items.map(recursive.outputs(), Symbol::type));
    this.seenMemory = runner.context().reserve("recursive UNION");
    this.lastRows = collect(runner.open(recursive.anchor()));
  }

  @Override
  public List<Symbol> layout() {
    return recursive.outputs();
  }

  @Override
  public @Nullable Batch next() {
    while (lastRows != null && lastRows.rowCount() > 0) {
      if (nextBatch < lastRows.batchCount()) {
        return lastRows.batch(nextBatch++);
      }
      try (BatchStore before = lastRows) {
        lastRows = round(before);
        nextBatch = 0;
      }
    }
    return null;
  }

  @Override
  public void close() {
    seenMemory.close();
    if (lastRows != null) {
      lastRows.close();
      lastRows = null;
    }
  }

  /** A large table may be asked each round for that round's keys. All else is computed once. */
  private PlanNode shareConstantParts(PlanNode plan, boolean asksByKeys) {
    if (plan instanceof Shared || Plans.readsOuterSlot(plan)) {
      return plan.mapChildren(child -> shareConstantParts(child, asksByKeys));
    }
    Optional<FilteredScan> scan = FilteredScan.of(plan);
    if (asksByKeys && scan.isPresent()) {
      long rows = runner.estimates().of(plan);
      if (rows > runner.sizes().large()) {
        Scans.table(scan.get().scan()).expectSeveralReads();
        allowance += rows / 2;
        return plan;
      }
    }
    return new Shared(
        new Shared.Definition("a part of the recursion", new Relation(plan, plan.outputs())),
        plan.outputs());
  }

  private BatchStore round(BatchStore before) {
    if (++rounds > MOST_ROUNDS) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "The recursive CTE "
              + recursive.lastRows()
              + " did not end within "
              + MOST_ROUNDS
              + " rounds");
    }
    long fetchedBefore = runner.trace().rowsFetched();
    try (ExecutionContext context = runner.context().nested()) {
      PlanRunner round = runner.nested(context);
      round
          .slots()
          .fill(
              recursive.lastRows(), new FetchedRows(before, recursive.lastRows().toString(), true));
      BatchStore rows = collect(round.open(step));
      spend(ROWS_PER_REQUEST + runner.trace().rowsFetched() - fetchedBefore);
      return rows;
    }
  }

  private void spend(long rows) {
    if (allowance > 0 && rows >= allowance) {
      step = step.withPlan(shareConstantParts(step.plan(), false));
    }
    allowance -= rows;
  }

  private BatchStore collect(Operator input) {
    BatchStore rows = new BatchStore(input.types(), runner.context(), "recursive CTE");
    try (input) {
      input.forEach(batch -> rows.add(recursive.distinct() ? unseen(batch) : batch));
    }
    return rows;
  }

  private Batch unseen(Batch batch) {
    seenMemory.grow(Math.max(0, seen.byteSizeWith(batch) - seenMemory.size()));
    int known = seen.size();
    seen.add(batch, new int[batch.rowCount()]);
    return seen.keys(known, seen.size() - known);
  }
}
