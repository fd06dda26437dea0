package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.ScalarType;

/** Covariance, correlation and linear regression of pairs (y, x), by Welford's method. */
public final class CovarianceFold extends WordFold {
  private static final int WIDTH = 6;
  private static final int MEAN_Y = 1;
  private static final int MEAN_X = 2;
  private static final int SQUARES_Y = 3;
  private static final int SQUARES_X = 4;
  private static final int PRODUCTS = 5;

  private final Statistic statistic;

  /** What is reported. */
  public enum Statistic {
    COVAR_POP,
    COVAR_SAMP,
    CORR,
    REGR_SLOPE,
    REGR_INTERCEPT,
    REGR_R2
  }

  public CovarianceFold(Statistic statistic) {
    super(ScalarType.DOUBLE, WIDTH);
    this.statistic = statistic;
  }

  @Override
  public void add(int[] slots, Batch rows) {
    double[] dependent = ((DoubleVector) rows.column(0)).values();
    double[] independent = ((DoubleVector) rows.column(1)).values();
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      int offset = slots[i] * WIDTH;
      long seen = ++words[offset];
      double gapY = dependent[i] - getDouble(offset + MEAN_Y);
      double gapX = independent[i] - getDouble(offset + MEAN_X);
      addDouble(offset + MEAN_Y, gapY / seen);
      addDouble(offset + MEAN_X, gapX / seen);
      double newGapY = dependent[i] - getDouble(offset + MEAN_Y);
      addDouble(offset + SQUARES_Y, gapY * newGapY);
      addDouble(offset + SQUARES_X, gapX * (independent[i] - getDouble(offset + MEAN_X)));
      addDouble(offset + PRODUCTS, gapX * newGapY);
    }
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    double share = words[sourceOffset] / (double) (words[targetOffset] + words[sourceOffset]);
    double weight = share * words[targetOffset];
    double gapY = getDouble(sourceOffset + MEAN_Y) - getDouble(targetOffset + MEAN_Y);
    double gapX = getDouble(sourceOffset + MEAN_X) - getDouble(targetOffset + MEAN_X);
    addDouble(targetOffset + MEAN_Y, gapY * share);
    addDouble(targetOffset + MEAN_X, gapX * share);
    addDouble(targetOffset + SQUARES_Y, getDouble(sourceOffset + SQUARES_Y) + gapY * gapY * weight);
    addDouble(targetOffset + SQUARES_X, getDouble(sourceOffset + SQUARES_X) + gapX * gapX * weight);
    addDouble(targetOffset + PRODUCTS, getDouble(sourceOffset + PRODUCTS) + gapX * gapY * weight);
  }

  @Override
  void append(VectorBuilder results, int offset) {
    if (isDefined(offset)) {
      ((DoubleVector.Builder) results).append(value(offset));
    } else {
      results.appendNull();
    }
  }

  private boolean isDefined(int offset) {
    return switch (statistic) {
      case COVAR_SAMP -> words[offset] > 1;
      case REGR_INTERCEPT, REGR_R2 -> variance(offset, SQUARES_X) != 0;
      case COVAR_POP, CORR, REGR_SLOPE -> true;
    };
  }

  private double value(int offset) {
    return switch (statistic) {
      case COVAR_POP -> covariance(offset);
      case COVAR_SAMP -> getDouble(offset + PRODUCTS) / (words[offset] - 1);
      case CORR -> correlation(offset);
      case REGR_SLOPE -> slope(offset);
      case REGR_INTERCEPT ->
          getDouble(offset + MEAN_Y) - slope(offset) * getDouble(offset + MEAN_X);
      case REGR_R2 -> variance(offset, SQUARES_Y) == 0 ? 1 : Math.pow(correlation(offset), 2);
    };
  }

  private double covariance(int offset) {
    return getDouble(offset + PRODUCTS) / words[offset];
  }

  private double variance(int offset, int squares) {
    return VarianceFold.variance(getDouble(offset + squares), words[offset], words[offset]);
  }

  private double slope(int offset) {
    return covariance(offset) / variance(offset, SQUARES_X);
  }

  private double correlation(int offset) {
    return covariance(offset)
        / (Math.sqrt(variance(offset, SQUARES_X)) * Math.sqrt(variance(offset, SQUARES_Y)));
  }
}
