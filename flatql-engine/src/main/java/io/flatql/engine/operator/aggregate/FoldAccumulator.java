package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.fold.Fold;

/** Gives each group a slot of a fold. */
final class FoldAccumulator implements Accumulator {
  private final Fold fold;
  private int capacity;

  FoldAccumulator(Fold fold) {
    this.fold = fold;
  }

  @Override
  public void ensure(int groupCount) {
    if (groupCount > capacity) {
      capacity = grown(groupCount);
      fold.resize(capacity);
    }
  }

  @Override
  public void add(int[] groups, Batch rows) {
    if (capacity == 1) {
      fold.addToFirst(rows);
    } else {
      fold.add(groups, rows);
    }
  }

  @Override
  public long bytesFor(int groupCount) {
    long slots = groupCount > capacity ? (long) capacity + grown(groupCount) : capacity;
    return slots * fold.slotBytes() + withRoomToCompact(fold.heldBytes());
  }

  @Override
  public long bytesToHold(Batch rows) {
    return withRoomToCompact(fold.bytesToHold(rows));
  }

  @Override
  public Vector results(int from, int count) {
    return fold.results(from, count);
  }

  private int grown(int groupCount) {
    return Math.max(groupCount, 2 * capacity);
  }

  private static long withRoomToCompact(long bytes) {
    return bytes * 3 / 2;
  }
}
