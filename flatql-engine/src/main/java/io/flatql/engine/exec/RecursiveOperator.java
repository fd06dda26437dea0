package io.flatql.engine.exec;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.SuppliedRows;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a recursive CTE a round at a time, so that a LIMIT above can end it. */
final class RecursiveOperator implements Operator {
  private static final int MOST_ROUNDS = 1_000_000;

  /**
   * One round to run.
   *
   * @param constants the definitions of the step that are the same in every round
   */
  record Round(
      PlanWithOutputs step,
      List<Shared.Definition> constants,
      StageRows lastRows,
      boolean isFirst) {}

  private final PhysicalPlan.RecursionExec plan;
  private final Recursive recursive;
  private final TableScanner scanner;
  private final BiConsumer<Round, Consumer<Operator>> runner;
  private final GroupTable seen;
  private final Reservation seenMemory;
  private PlanWithOutputs step;
  private List<Shared.Definition> constants;
  private double budget;
  private @Nullable Operator anchor;
  private @Nullable BatchStore lastRows;
  private int nextBatch;
  private int rounds;

  RecursiveOperator(
      PhysicalPlan.RecursionExec plan,
      Operator anchor,
      TableScanner scanner,
      BiConsumer<Round, Consumer<Operator>> runner) {
    this.plan = plan;
    this.recursive = plan.recursive();
    this.anchor = anchor;
    this.scanner = scanner;
    this.runner = runner;
    this.step = recursive.step();
    this.constants = constantsOf(step);
    this.budget = plan.budget();
    this.seen = GroupTable.of(Items.map(recursive.outputs(), Symbol::type));
    this.seenMemory = scanner.context().reserve("recursive UNION");
  }

  @Override
  public List<Symbol> layout() {
    return recursive.outputs();
  }

  @Override
  public @Nullable Batch next() {
    if (anchor != null) {
      collect(anchor);
      anchor = null;
    }
    while (lastRows != null && lastRows.rowCount() > 0) {
      if (nextBatch < lastRows.batchCount()) {
        return lastRows.batch(nextBatch++);
      }
      try (BatchStore before = lastRows) {
        runRound(before);
      }
    }
    return null;
  }

  @Override
  public void close() {
    seenMemory.close();
    if (anchor != null) {
      anchor.close();
      anchor = null;
    }
    if (lastRows != null) {
      lastRows.close();
      lastRows = null;
    }
  }

  private void runRound(BatchStore before) {
    String name = recursive.lastRows().toString();
    if (++rounds > MOST_ROUNDS) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "The recursive CTE " + name + " did not end within " + MOST_ROUNDS + " rounds");
    }
    StageRows last =
        new StageRows(
            new SuppliedRows(recursive.lastRows(), layout()),
            before.rowCount(),
            name,
            true,
            Optional.of(new StageContents(before, layout(), scanner.context())));
    long fetchedBefore = scanner.trace().rowsFetched();
    runner.accept(new Round(step, constants, last, rounds == 1), this::collect);
    if (budget > 0) {
      budget -=
          CostModel.of(scanner.context().options())
              .rows((double) scanner.trace().rowsFetched() - fetchedBefore);
      if (budget <= 0) {
        step = plan.laterStep();
        constants = constantsOf(step);
      }
    }
  }

  private static List<Shared.Definition> constantsOf(PlanWithOutputs step) {
    return Plans.definitions(step.plan()).stream()
        .filter(definition -> !Plans.readsOuterSlot(definition.relation().plan()))
        .toList();
  }

  private void collect(Operator input) {
    BatchStore rows = new BatchStore(input.types(), scanner.context(), "recursive CTE");
    try (input) {
      input.forEach(batch -> rows.add(recursive.distinct() ? unseen(batch) : batch));
    }
    lastRows = rows;
    nextBatch = 0;
  }

  private Batch unseen(Batch batch) {
    seenMemory.grow(Math.max(0, seen.byteSizeWith(batch) - seenMemory.size()));
    int known = seen.size();
    seen.add(batch, new int[batch.rowCount()]);
    return seen.keys(known, seen.size() - known);
  }
}
