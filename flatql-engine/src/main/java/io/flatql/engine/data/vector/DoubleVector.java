package io.flatql.engine.data.vector;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** DOUBLE, and FLOAT rounded to its precision. */
public final class DoubleVector extends Vector {
  private final double[] values;

  public DoubleVector(SqlType type, int length, double[] values, long @Nullable [] validity) {
    super(type, length, validity);
    this.values = values;
  }

  /** SQL's order: the two zeros are equal, and NaN equals itself and is above all else. */
  public static int compare(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  public double[] values() {
    return values;
  }

  /** A long that compares as the row's value does. */
  public long orderedBits(int row) {
    // Adding zero turns the negative zero into the positive one.
    long bits = Double.doubleToLongBits(values[row] + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  @Override
  public DoubleVector gather(int[] rows, int count) {
    double[] gathered = new double[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = rows[i] < 0 ? 0 : values[rows[i]];
    }
    return new DoubleVector(type(), count, gathered, gatherValidity(rows, count));
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    return compare(values[row], ((DoubleVector) other).values[otherRow]);
  }

  @Override
  public long byteSize(int from, int count) {
    return (long) count * Double.BYTES;
  }

  @Override
  long arrayBytes() {
    return (long) values.length * Double.BYTES;
  }

  @Override
  Object box(int row) {
    if (type() == ScalarType.FLOAT) {
      return (float) values[row];
    }
    return values[row];
  }

  /** Builds a {@link DoubleVector}. */
  public static final class Builder extends VectorBuilder {
    private double[] values;

    public Builder(SqlType type, int capacity) {
      super(type, capacity);
      values = new double[capacity];
    }

    public void append(double value) {
      int row = claim(1);
      values[row] = value;
    }

    @Override
    public DoubleVector build() {
      return new DoubleVector(type(), length(), values, validity());
    }

    @Override
    void resize(int rows) {
      values = Arrays.copyOf(values, rows);
    }

    @Override
    void copy(Vector source, int from, int at, int count) {
      System.arraycopy(((DoubleVector) source).values, from, values, at, count);
    }

    @Override
    void unbox(Object value) {
      append(((Number) value).doubleValue());
    }
  }
}
