package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;

/** Computes one aggregate for groups that are numbered from 0. All rows come before any result. */
public interface Accumulator extends AutoCloseable {
  /** Makes room for at least this many groups. */
  void ensure(int groupCount);

  /** Adds row i to {@code groups[i]}. The array is not kept. */
  void add(int[] groups, Batch rows);

  /** The memory that its owner must reserve for it to hold this many groups. */
  long bytesFor(int groupCount);

  /** The most that adding these rows adds to {@link #bytesFor}, for values that it keeps. */
  default long bytesToHold(Batch rows) {
    return 0;
  }

  /** How many of these groups, at least one, have results that together suit a batch. */
  default int fitting(int from, int count) {
    return count;
  }

  /** The results of the next groups. Each group is asked for once, in order. */
  Vector results(int from, int count);

  @Override
  default void close() {}
}
