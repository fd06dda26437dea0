package io.flatql.engine.operator.sort;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs a batch at a time. Of the batches at their heads, the one that ends first sets
 * a bound: no unread row can come before it, so all rows up to it are sorted together and leave.
 */
final class RunMerger {
  private final SortPlan plan;
  private final List<Run> runs = new ArrayList<>();

  /** Takes the runs in the order of their rows in the input, which decides ties. */
  RunMerger(SortPlan plan, List<BatchStore> stores) {
    this.plan = plan;
    stores.forEach(store -> runs.add(new Run(store)));
  }

  /** The next stretch of rows, or null at the end. */
  @Nullable SortedRows next() {
    plan.context().cancellation().check();
    runs.removeIf(run -> !run.load());
    if (runs.isEmpty()) {
      return null;
    }
    int first = firstToEnd();
    Batch bound = runs.get(first).keys;
    int boundRow = bound.rowCount() - 1;
    List<VectorBuilder> builders =
        Items.map(plan.types(), type -> VectorBuilder.of(type, bound.rowCount()));
    int rowCount = 0;
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      int end =
          i <= first
              ? plan.order().upperBound(run.keys, run.position, bound, boundRow)
              : plan.order().lowerBound(run.keys, run.position, bound, boundRow);
      for (int column = 0; column < builders.size(); column++) {
        builders.get(column).appendRange(run.rows.column(column), run.position, end - run.position);
      }
      rowCount += end - run.position;
      run.position = end;
    }
    return plan.sort(HeldRows.of(new Batch(Items.map(builders, VectorBuilder::build), rowCount)));
  }

  private int firstToEnd() {
    int first = 0;
    for (int i = 1; i < runs.size(); i++) {
      Batch keys = runs.get(i).keys;
      Batch best = runs.get(first).keys;
      if (plan.order().compare(keys, keys.rowCount() - 1, best, best.rowCount() - 1) < 0) {
        first = i;
      }
    }
    return first;
  }

  /** A run, and the batch at its head. */
  private final class Run {
    private final Operator reader;
    private Batch rows = new Batch(List.of(), 0);
    private Batch keys = rows;
    private int position;

    Run(BatchStore store) {
      reader = store.drain(plan.layout());
    }

    /** Makes sure that a row is at hand, unless the run has ended. */
    boolean load() {
      if (position < rows.rowCount()) {
        return true;
      }
      Batch next = reader.next();
      if (next == null) {
        return false;
      }
      rows = next;
      keys = plan.keys(next);
      position = 0;
      return true;
    }
  }
}
