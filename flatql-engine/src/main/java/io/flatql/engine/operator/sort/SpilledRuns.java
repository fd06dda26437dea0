package io.flatql.engine.operator.sort;

import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;

/** The sorted runs that a sort has on disk, in the order of their rows in the input. */
final class SpilledRuns implements AutoCloseable {
  /** Bounds the open files, and the work of choosing among runs. */
  private static final int MOST_RUNS_MERGED = 128;

  /** A batch being merged is held as read, as gathered for sorting, and with the sort's arrays. */
  private static final int COPIES_IN_MERGE = 3;

  private final SortPlan plan;
  private final Reservation reservation;
  private final long blockBytes;
  private final List<Run> runs = new ArrayList<>();
  private long largestBlock;

  /** A run, with the number of times that its rows were merged. */
  private record Run(BatchStore store, int merges) {}

  SpilledRuns(SortPlan plan) {
    this.plan = plan;
    reservation = plan.context().reserve(SortPlan.OWNER);
    blockBytes = plan.context().options().batchBytes() / 2;
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  void add(SortedRows rows) {
    write(rows, startRun(runs.size(), 0));
  }

  /** Keeps the number of runs logarithmic in the input's size. It needs memory, as a merge does. */
  void compact() {
    while (runs.size() >= MOST_RUNS_MERGED) {
      int from = runs.size() - MOST_RUNS_MERGED;
      int merges = runs.get(runs.size() - 1).merges();
      if (runs.get(from).merges() != merges) {
        return;
      }
      reduce(from, 1);
      runs.set(from, new Run(runs.get(from).store(), merges + 1));
      reservation.close();
    }
  }

  /** Merges until the rest can be merged at once, and starts that. */
  RunMerger merge() {
    reduce(0, reserveMerge());
    return merger(runs);
  }

  @Override
  public void close() {
    runs.forEach(run -> run.store().close());
    runs.clear();
    reservation.close();
  }

  /** Merges neighbours among the runs from {@code first} on, until only so many remain. */
  private void reduce(int first, int remaining) {
    int width = reserveMerge();
    for (int at = first; runs.size() - first > remaining; at++) {
      if (runs.size() - at < 2) {
        at = first;
      }
      int count = Math.min(Math.min(width, runs.size() - at), runs.size() - first - remaining + 1);
      RunMerger merger = merger(runs.subList(at, at + count));
      BatchStore merged = startRun(at + count, runs.get(at).merges());
      for (SortedRows rows = merger.next(); rows != null; rows = merger.next()) {
        write(rows, merged);
      }
      runs.subList(at, at + count).clear();
    }
  }

  /** Reserves for as many runs as may be merged at once: two, even if nothing is granted. */
  private int reserveMerge() {
    int width = Math.min(runs.size(), MOST_RUNS_MERGED);
    while (!reservation.tryResize(width * largestBlock * COPIES_IN_MERGE) && width > 2) {
      width = Math.max(2, width * 3 / 4);
    }
    return width;
  }

  private RunMerger merger(List<Run> merged) {
    return new RunMerger(plan, Items.map(merged, Run::store));
  }

  private BatchStore startRun(int position, int merges) {
    BatchStore store = BatchStore.onDisk(plan.types(), plan.context(), SortPlan.OWNER);
    runs.add(position, new Run(store, merges));
    return store;
  }

  private void write(SortedRows rows, BatchStore store) {
    int mostRows = plan.context().options().batchRows();
    for (Batch block = rows.next(mostRows, blockBytes);
        block != null;
        block = rows.next(mostRows, blockBytes)) {
      plan.context().cancellation().check();
      largestBlock = Math.max(largestBlock, block.byteSize());
      store.add(block);
    }
  }
}
