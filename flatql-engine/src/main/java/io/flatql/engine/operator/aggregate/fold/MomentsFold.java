package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.ScalarType;

/** Skewness and excess kurtosis, from central moments that are updated by Pébay's formulas. */
public final class MomentsFold extends WordFold {
  private static final int WIDTH = 5;
  private static final int MEAN = 1;
  private static final int SQUARES = 2;
  private static final int CUBES = 3;
  private static final int FOURTHS = 4;

  private final Statistic statistic;

  /** What is reported. */
  public enum Statistic {
    SKEWNESS,
    KURTOSIS,
    KURTOSIS_POP
  }

  public MomentsFold(Statistic statistic) {
    super(ScalarType.DOUBLE, WIDTH);
    this.statistic = statistic;
  }

  @Override
  public void add(int[] slots, Batch rows) {
    double[] values = ((DoubleVector) rows.column(0)).values();
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      int offset = slots[i] * WIDTH;
      include(offset, 1, values[i], 0, 0, 0);
      words[offset]++;
    }
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    include(
        targetOffset,
        (double) words[sourceOffset],
        getDouble(sourceOffset + MEAN),
        getDouble(sourceOffset + SQUARES),
        getDouble(sourceOffset + CUBES),
        getDouble(sourceOffset + FOURTHS));
  }

  @Override
  void append(VectorBuilder results, int offset) {
    double n = (double) words[offset];
    double variance =
        VarianceFold.variance(getDouble(offset + SQUARES), words[offset], words[offset]);
    double excess = getDouble(offset + FOURTHS) / n / (variance * variance) - 3;
    results.appendValue(
        switch (statistic) {
          case SKEWNESS ->
              n < 3
                  ? null
                  : Math.sqrt(n * (n - 1))
                      / (n - 2)
                      * getDouble(offset + CUBES)
                      / n
                      / Math.pow(variance, 1.5);
          case KURTOSIS ->
              n < 4 || variance == 0
                  ? null
                  : (n - 1) * ((n + 1) * excess + 6) / ((n - 2) * (n - 3));
          case KURTOSIS_POP -> variance == 0 ? null : excess;
        });
  }

  /** Adds the moments of some more rows to a slot's, but not their count. */
  private void include(
      int offset, double more, double mean, double squares, double cubes, double fourths) {
    double own = (double) words[offset];
    double step = (mean - getDouble(offset + MEAN)) / (own + more);
    double spread = step * step * own * more * (own + more);
    double ownSquares = getDouble(offset + SQUARES);
    addDouble(
        offset + FOURTHS,
        fourths
            + spread * step * step * (own * own - own * more + more * more)
            + 6 * step * step * (own * own * squares + more * more * ownSquares)
            + 4 * step * (own * cubes - more * getDouble(offset + CUBES)));
    addDouble(
        offset + CUBES,
        cubes + spread * step * (own - more) + 3 * step * (own * squares - more * ownSquares));
    addDouble(offset + SQUARES, squares + spread);
    addDouble(offset + MEAN, step * more);
  }
}
