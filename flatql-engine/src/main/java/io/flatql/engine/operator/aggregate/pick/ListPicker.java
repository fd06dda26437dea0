package io.flatql.engine.operator.aggregate.pick;

import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;

/** The first values, as a list. */
public record ListPicker(int limit) implements Picker {
  @Override
  public int picks(int size) {
    return Math.min(size, limit);
  }

  @Override
  public int rank(int size, int pick) {
    return pick;
  }

  @Override
  public Vector finish(Vector picked, int[] sizes) {
    int[] offsets = new int[sizes.length + 1];
    long[] validity = Validity.allSet(sizes.length);
    for (int i = 0; i < sizes.length; i++) {
      offsets[i + 1] = offsets[i] + picks(sizes[i]);
      if (sizes[i] == 0) {
        Validity.clear(validity, i);
      }
    }
    return new ListVector(sizes.length, offsets, picked, validity);
  }
}
