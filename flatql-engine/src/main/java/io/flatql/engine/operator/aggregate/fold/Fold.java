package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;

/** The states of one aggregate, in numbered slots. A slot is a group, or a node of a tree. */
public interface Fold {
  /** Makes room for this many slots. New ones are empty. */
  void resize(int slots);

  /** Adds row i to {@code slots[i]}, in order. */
  void add(int[] slots, Batch rows);

  /** Adds every row to slot 0, which a fold may do faster than it can follow a list of slots. */
  default void addToFirst(Batch rows) {
    add(new int[rows.rowCount()], rows);
  }

  /** Adds the rows of the source slot after those of the target. */
  void merge(int target, int source);

  void clear(int slot);

  Vector results(int from, int count);

  /** The memory that each slot takes. */
  int slotBytes();

  /** The memory that values of variable size take, beyond the slots. */
  default long heldBytes() {
    return 0;
  }

  /** The most that adding these rows adds to {@link #heldBytes}. */
  default long bytesToHold(Batch rows) {
    return 0;
  }

  default void copy(int target, int source) {
    clear(target);
    merge(target, source);
  }
}
