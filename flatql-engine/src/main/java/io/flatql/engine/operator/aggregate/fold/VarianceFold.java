package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;

/** Variance and standard deviation, by Welford's method. */
public final class VarianceFold extends WordFold {
  private static final int WIDTH = 3;
  private static final int MEAN = 1;
  private static final int SQUARES = 2;

  private final Statistic statistic;

  /** What is reported. */
  public enum Statistic {
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP
  }

  public VarianceFold(Statistic statistic) {
    super(ScalarType.DOUBLE, WIDTH);
    this.statistic = statistic;
  }

  /** A sum of squared deviations over its degrees of freedom. One row does not vary. */
  static double variance(double squares, long rows, long degrees) {
    double variance = rows == 1 ? 0 : squares / degrees;
    if (!Double.isFinite(variance)) {
      throw new QueryException(
          ErrorCode.OVERFLOW,
          "A variance is out of range: its values are too large, or not finite");
    }
    return variance;
  }

  @Override
  public void add(int[] slots, Batch rows) {
    double[] values = ((DoubleVector) rows.column(0)).values();
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      int offset = slots[i] * WIDTH;
      double deviation = values[i] - getDouble(offset + MEAN);
      addDouble(offset + MEAN, deviation / ++words[offset]);
      addDouble(offset + SQUARES, deviation * (values[i] - getDouble(offset + MEAN)));
    }
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    double share = words[sourceOffset] / (double) (words[targetOffset] + words[sourceOffset]);
    double gap = getDouble(sourceOffset + MEAN) - getDouble(targetOffset + MEAN);
    addDouble(targetOffset + MEAN, gap * share);
    addDouble(
        targetOffset + SQUARES,
        getDouble(sourceOffset + SQUARES) + gap * gap * share * words[targetOffset]);
  }

  @Override
  void append(VectorBuilder results, int offset) {
    boolean isSample = statistic == Statistic.VAR_SAMP || statistic == Statistic.STDDEV_SAMP;
    boolean isRoot = statistic == Statistic.STDDEV_POP || statistic == Statistic.STDDEV_SAMP;
    long degrees = words[offset] - (isSample ? 1 : 0);
    if (degrees == 0) {
      results.appendNull();
      return;
    }
    double variance = variance(getDouble(offset + SQUARES), words[offset], degrees);
    ((DoubleVector.Builder) results).append(isRoot ? Math.sqrt(variance) : variance);
  }
}
