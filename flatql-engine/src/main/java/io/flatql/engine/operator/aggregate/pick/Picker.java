package io.flatql.engine.operator.aggregate.pick;

import io.flatql.engine.data.vector.Vector;

/** An aggregate that reads the values at some ranks of its ordered rows. No rows give NULL. */
public interface Picker {
  /** How many values are read from this many rows. */
  int picks(int size);

  /** The rank, from 0, of one of them. It is at most one below any rank picked before it. */
  int rank(int size, int pick);

  /** The memory that each picked value adds to the result, beyond its own. */
  default long bytesPerPick() {
    return 0;
  }

  /** One result for each size, from all their picked values in turn. */
  Vector finish(Vector picked, int[] sizes);
}
