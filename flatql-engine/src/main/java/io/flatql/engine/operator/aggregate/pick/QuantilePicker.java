package io.flatql.engine.operator.aggregate.pick;

import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Quantiles. A discrete one is the first value that has at least its fraction of the rows at or
 * before it; a continuous one lies between two neighbours.
 */
public final class QuantilePicker implements Picker {
  private final double[] fractions;
  private final double[] ascending;
  private final boolean isContinuous;
  private final boolean givesList;

  public QuantilePicker(double[] fractions, boolean isContinuous, boolean givesList) {
    this.fractions = fractions;
    this.ascending = Arrays.stream(fractions).sorted().toArray();
    this.isContinuous = isContinuous;
    this.givesList = givesList;
  }

  @Override
  public int picks(int size) {
    return size == 0 ? 0 : fractions.length * (isContinuous ? 2 : 1);
  }

  @Override
  public int rank(int size, int pick) {
    return (int) rankAmong(size, pick);
  }

  /**
   * The ranks, from 0, that are read from this many rows, in the order that {@link #finish} takes.
   */
  public long[] ranks(long size) {
    return IntStream.range(0, picks(Long.signum(size)))
        .mapToLong(pick -> rankAmong(size, pick))
        .toArray();
  }

  @Override
  public Vector finish(Vector picked, int[] sizes) {
    return finish(picked, Arrays.stream(sizes).asLongStream().toArray());
  }

  /** One result for each size, from the values at their {@link #ranks} in turn. */
  public Vector finish(Vector picked, long[] sizes) {
    if (!givesList) {
      VectorBuilder results = VectorBuilder.of(picked.type(), sizes.length);
      int first = 0;
      for (long size : sizes) {
        if (size == 0) {
          results.appendNull();
        } else {
          append(results, picked, first, size, fractions[0]);
        }
        first += picks(Long.signum(size));
      }
      return results.build();
    }
    ListVector.Builder lists = new ListVector.Builder(new ListType(picked.type()), sizes.length);
    int first = 0;
    for (long size : sizes) {
      if (size == 0) {
        lists.appendNull();
      } else {
        for (double fraction : fractions) {
          append(lists.elements(), picked, first, size, fraction);
        }
        lists.endRow();
      }
      first += picks(Long.signum(size));
    }
    return lists.build();
  }

  private long rankAmong(long size, int pick) {
    if (!isContinuous) {
      return Math.max(1, size - (long) (size - size * ascending[pick])) - 1;
    }
    double position = (size - 1) * ascending[pick / 2];
    return (long) (pick % 2 == 0 ? position : Math.ceil(position));
  }

  private void append(VectorBuilder results, Vector picked, int first, long size, double fraction) {
    int lower = first + Arrays.binarySearch(ascending, fraction) * (isContinuous ? 2 : 1);
    double weight = isContinuous ? (size - 1) * fraction % 1 : 0;
    if (weight == 0) {
      results.append(picked, lower);
    } else {
      interpolate(results, picked, lower, weight);
    }
  }

  /** Appends the value that lies part of the way from a row to the next, rounded as by DuckDB. */
  private static void interpolate(VectorBuilder results, Vector picked, int row, double weight) {
    SqlType type = picked.type();
    if (picked instanceof DoubleVector doubles) {
      double value = blend(doubles.values()[row], doubles.values()[row + 1], weight);
      ((DoubleVector.Builder) results).append(type == ScalarType.FLOAT ? (float) value : value);
    } else if (picked instanceof WideVector wide) {
      BigDecimal lower = wide.decimal(row);
      BigDecimal gap = wide.decimal(row + 1).subtract(lower);
      BigDecimal step = new BigDecimal(gap.unscaledValue().doubleValue() * weight);
      results.appendValue(lower.add(new BigDecimal(step.toBigInteger(), lower.scale()).min(gap)));
    } else {
      long lower = ((LongVector) picked).values()[row];
      long upper = ((LongVector) picked).values()[row + 1];
      ((LongVector.Builder) results).append(between(type, lower, upper, weight));
    }
  }

  private static long between(SqlType type, long lower, long upper, double weight) {
    if (type instanceof DecimalType) {
      return lower + (long) ((upper - lower) * weight);
    }
    // Counting from a whole second keeps the last digits, which a double cannot hold.
    long perSecond = EpochUnits.perSecond(type);
    long origin = lower / perSecond * perSecond;
    double offset = blend((double) (lower - origin), (double) (upper - origin), weight);
    return origin + (offset < 0 ? -Math.round(-offset) : Math.round(offset));
  }

  private static double blend(double lower, double upper, double weight) {
    return lower * (1 - weight) + upper * weight;
  }
}
