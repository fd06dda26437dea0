package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.ScalarType;

/** The sum or the mean of doubles. */
public final class DoubleSumFold extends WordFold {
  private static final int WIDTH = 2;
  private static final int SUM = 1;

  private final boolean isMean;

  private DoubleSumFold(boolean isMean) {
    super(ScalarType.DOUBLE, WIDTH);
    this.isMean = isMean;
  }

  public static Fold sum() {
    return new DoubleSumFold(false);
  }

  public static Fold mean() {
    return new DoubleSumFold(true);
  }

  @Override
  public void add(int[] slots, Batch rows) {
    double[] values = ((DoubleVector) rows.column(0)).values();
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      int offset = slots[i] * WIDTH;
      words[offset]++;
      addDouble(offset + SUM, values[i]);
    }
  }

  @Override
  public void addToFirst(Batch rows) {
    double[] values = ((DoubleVector) rows.column(0)).values();
    double sum = getDouble(SUM);
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      sum += values[i];
    }
    words[0] += rows.rowCount();
    setDouble(SUM, sum);
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    addDouble(targetOffset + SUM, getDouble(sourceOffset + SUM));
  }

  @Override
  void append(VectorBuilder results, int offset) {
    double sum = getDouble(offset + SUM);
    ((DoubleVector.Builder) results).append(isMean ? sum / words[offset] : sum);
  }
}
