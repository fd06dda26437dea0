package io.flatql.engine.operator.aggregate.pick;

import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The statistics that read all of a group's values, in ascending order. */
public enum DistributionPicker implements Picker {
  /** The median of the distances from the median. */
  MAD {
    @Override
    @Nullable Double of(Vector sorted, int from, int size) {
      if (size == 0) {
        return null;
      }
      double[] values = Arrays.copyOfRange(((DoubleVector) sorted).values(), from, from + size);
      double median = median(values);
      Arrays.setAll(values, i -> Math.abs(values[i] - median));
      Arrays.sort(values);
      return median(values);
    }
  },

  /** Shannon's entropy, in bits. */
  ENTROPY {
    @Override
    Double of(Vector sorted, int from, int size) {
      double bits = 0;
      int runStart = from;
      for (int at = from + 1; at <= from + size; at++) {
        if (at == from + size || sorted.compareValues(at, sorted, runStart) != 0) {
          double share = (double) (at - runStart) / size;
          bits += share * Math.log(1 / share) / Math.log(2);
          runStart = at;
        }
      }
      return bits;
    }
  };

  abstract @Nullable Double of(Vector sorted, int from, int size);

  @Override
  public int picks(int size) {
    return size;
  }

  @Override
  public int rank(int size, int pick) {
    return pick;
  }

  @Override
  public Vector finish(Vector picked, int[] sizes) {
    VectorBuilder results = VectorBuilder.of(ScalarType.DOUBLE, sizes.length);
    int from = 0;
    for (int size : sizes) {
      results.appendValue(of(picked, from, size));
      from += size;
    }
    return results.build();
  }

  private static double median(double[] sorted) {
    return sorted[(sorted.length - 1) / 2] / 2 + sorted[sorted.length / 2] / 2;
  }
}
