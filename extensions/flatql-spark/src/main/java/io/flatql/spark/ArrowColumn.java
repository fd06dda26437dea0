package io.flatql.spark;

import io.flatql.FlatQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeStampNanoTZVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Shows Spark one batch of an Arrow vector without copying it. Spark's own adapter cannot, because
 * this jar's Arrow is relocated.
 */
final class ArrowColumn extends ColumnVector {
  private static final long NANOS_PER_MICRO = 1000;

  private final FieldVector vector;
  private final ColumnVector[] children;
  private final int nulls;
  private final boolean inNanos;

  private ArrowColumn(DataType type, FieldVector vector) {
    super(type);
    this.vector = vector;
    this.nulls = vector.getNullCount();
    this.inNanos = vector instanceof TimeStampNanoTZVector;
    List<FieldVector> members = vector.getChildrenFromFields();
    if (type instanceof ArrayType array) {
      children = new ColumnVector[] {new ArrowColumn(array.elementType(), members.get(0))};
    } else {
      children = type instanceof StructType struct ? of(struct, members) : new ColumnVector[0];
    }
  }

  static ColumnVector[] of(StructType schema, List<FieldVector> vectors) {
    return IntStream.range(0, schema.size())
        .mapToObj(i -> new ArrowColumn(schema.apply(i).dataType(), vectors.get(i)))
        .toArray(ColumnVector[]::new);
  }

  @Override
  public boolean hasNull() {
    return nulls > 0;
  }

  @Override
  public int numNulls() {
    return nulls;
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls > 0 && vector.isNull(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return !isNullAt(row) && ((BitVector) vector).get(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return values().getByte(row);
  }

  @Override
  public short getShort(int row) {
    return values().getShort((long) row * Short.BYTES);
  }

  @Override
  public int getInt(int row) {
    return values().getInt((long) row * Integer.BYTES);
  }

  @Override
  public long getLong(int row) {
    long value = values().getLong((long) row * Long.BYTES);
    if (inNanos && value % NANOS_PER_MICRO != 0 && !isNullAt(row)) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_VALUE,
          "\"%s\" holds nanoseconds, and Spark only microseconds.".formatted(vector.getName())
              + " Select it through date_trunc('microsecond', ...) or epoch_ns(...)");
    }
    return inNanos ? value / NANOS_PER_MICRO : value;
  }

  @Override
  public float getFloat(int row) {
    return values().getFloat((long) row * Float.BYTES);
  }

  @Override
  public double getDouble(int row) {
    return values().getDouble((long) row * Double.BYTES);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row)
        ? null
        : Decimal.apply(((DecimalVector) vector).getObject(row), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    VarCharVector text = (VarCharVector) vector;
    int start = text.getStartOffset(row);
    return UTF8String.fromAddress(
        null, values().memoryAddress() + start, text.getEndOffset(row) - start);
  }

  @Override
  public @Nullable CalendarInterval getInterval(int row) {
    if (isNullAt(row)) {
      return null;
    }
    return new CalendarInterval(
        IntervalMonthDayNanoVector.getMonths(values(), row),
        IntervalMonthDayNanoVector.getDays(values(), row),
        IntervalMonthDayNanoVector.getNanoseconds(values(), row) / NANOS_PER_MICRO);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    if (isNullAt(row)) {
      return null;
    }
    ListVector list = (ListVector) vector;
    int start = list.getElementStartIndex(row);
    return new ColumnarArray(children[0], start, list.getElementEndIndex(row) - start);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  @Override
  public byte[] getBinary(int row) {
    throw new UnsupportedOperationException("No column is BINARY");
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw new UnsupportedOperationException("No column is a MAP");
  }

  /** The memory belongs to the split's reader. */
  @Override
  public void close() {}

  private ArrowBuf values() {
    return vector.getDataBuffer();
  }
}
