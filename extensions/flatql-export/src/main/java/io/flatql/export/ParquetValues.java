package io.flatql.export;

import io.flatql.Interval;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;

/**
 * Hands the cells of Arrow vectors to Parquet. Types are looked at once per batch, and what results
 * takes row numbers.
 */
final class ParquetValues {
  private final RecordConsumer target;
  private final ParquetDialect dialect;

  ParquetValues(RecordConsumer target, ParquetDialect dialect) {
    this.target = target;
    this.dialect = dialect;
  }

  /** Writes the cells of a row, or the members of a struct. Parquet spells NULL by omission. */
  IntConsumer fields(List<String> names, List<FieldVector> columns) {
    String[] labels = names.toArray(String[]::new);
    FieldVector[] vectors = columns.toArray(FieldVector[]::new);
    IntConsumer[] values = columns.stream().map(this::value).toArray(IntConsumer[]::new);
    return row -> {
      for (int i = 0; i < values.length; i++) {
        if (!vectors[i].isNull(row)) {
          target.startField(labels[i], i);
          values[i].accept(row);
          target.endField(labels[i], i);
        }
      }
    };
  }

  private IntConsumer value(FieldVector vector) {
    return switch (vector.getMinorType()) {
      case NULL -> row -> {};
      case BIT -> row -> target.addBoolean(((BitVector) vector).get(row) != 0);
      case VARCHAR ->
          row -> target.addBinary(Binary.fromConstantByteArray(((VarCharVector) vector).get(row)));
      case DECIMAL -> decimal((DecimalVector) vector);
      case INTERVALMONTHDAYNANO ->
          row ->
              dialect.addInterval(interval(vector.getDataBuffer(), row), vector.getName(), target);
      case LIST -> list((ListVector) vector);
      case STRUCT ->
          group(
              fields(
                  vector.getField().getChildren().stream().map(Field::getName).toList(),
                  vector.getChildrenFromFields()));
      default -> number(vector);
    };
  }

  private IntConsumer number(FieldVector vector) {
    ArrowBuf data = vector.getDataBuffer();
    return switch (vector.getMinorType()) {
      case TINYINT -> row -> target.addInteger(data.getByte(row));
      case SMALLINT -> row -> target.addInteger(data.getShort((long) row * Short.BYTES));
      case INT, DATEDAY -> row -> target.addInteger(data.getInt((long) row * Integer.BYTES));
      case FLOAT4 -> row -> target.addFloat(data.getFloat((long) row * Float.BYTES));
      case FLOAT8 -> row -> target.addDouble(data.getDouble((long) row * Double.BYTES));
      case TIMESTAMPNANOTZ ->
          row ->
              dialect.addNanoseconds(
                  data.getLong((long) row * Long.BYTES), vector.getName(), target);
      case BIGINT, TIMEMICRO, TIMESTAMPMICROTZ ->
          row -> target.addLong(data.getLong((long) row * Long.BYTES));
      default -> throw new IllegalArgumentException("Cannot write " + vector.getField());
    };
  }

  /** Arrow keeps the low half first, and Parquet's wide form is big-endian. */
  private IntConsumer decimal(DecimalVector vector) {
    ArrowBuf data = vector.getDataBuffer();
    long width = DecimalVector.TYPE_WIDTH;
    if (vector.getPrecision() <= ParquetSchema.INT32_DIGITS) {
      return row -> target.addInteger(data.getInt(row * width));
    }
    if (vector.getPrecision() <= ParquetSchema.INT64_DIGITS) {
      return row -> target.addLong(data.getLong(row * width));
    }
    return row ->
        addBytes(
            ByteBuffer.allocate(ParquetSchema.WIDE_DECIMAL_BYTES)
                .putLong(data.getLong(row * width + Long.BYTES))
                .putLong(data.getLong(row * width)));
  }

  private static Interval interval(ArrowBuf data, int row) {
    return new Interval(
        IntervalMonthDayNanoVector.getMonths(data, row),
        IntervalMonthDayNanoVector.getDays(data, row),
        TimeUnit.NANOSECONDS.toMicros(IntervalMonthDayNanoVector.getNanoseconds(data, row)));
  }

  private void addBytes(ByteBuffer bytes) {
    target.addBinary(Binary.fromConstantByteBuffer(bytes.flip()));
  }

  private IntConsumer list(ListVector vector) {
    IntConsumer entry =
        group(fields(List.of(ParquetSchema.LIST_ELEMENT), List.of(vector.getDataVector())));
    return group(
        row -> {
          int start = vector.getElementStartIndex(row);
          int end = vector.getElementEndIndex(row);
          if (start < end) {
            target.startField(ParquetSchema.LIST_ENTRY, 0);
            for (int i = start; i < end; i++) {
              entry.accept(i);
            }
            target.endField(ParquetSchema.LIST_ENTRY, 0);
          }
        });
  }

  private IntConsumer group(IntConsumer content) {
    return row -> {
      target.startGroup();
      content.accept(row);
      target.endGroup();
    };
  }
}
