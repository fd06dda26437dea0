package io.flatql.engine.data.arrow;

import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** The values of an Arrow column of fixed width, to be made a vector of the given type. */
record FixedWidthColumn(SqlType type, ByteBuffer data, int count, long @Nullable [] validity) {
  private static final long MILLIS_PER_DAY = TimeUnit.DAYS.toMillis(1);

  Vector decode(ArrowType arrow) {
    return switch (arrow.getTypeID()) {
      case Bool -> longs(row -> (data.get(row >>> 3) >>> (row & 7)) & 1);
      case Int -> integers((ArrowType.Int) arrow);
      case FloatingPoint -> doubles((ArrowType.FloatingPoint) arrow);
      case Decimal -> decimals(((ArrowType.Decimal) arrow).getBitWidth() / Byte.SIZE);
      case FixedSizeBinary -> new WideVector(type, count, words(2 * count), validity);
      case Date ->
          ((ArrowType.Date) arrow).getUnit() == DateUnit.DAY
              ? longs(this::intAt)
              : longs(row -> Math.floorDiv(longAt(row), MILLIS_PER_DAY));
      case Time -> times((ArrowType.Time) arrow);
      case Timestamp -> timestamps((ArrowType.Timestamp) arrow);
      case Duration -> durations((ArrowType.Duration) arrow);
      case Interval -> intervals((ArrowType.Interval) arrow);
      default -> throw new IllegalArgumentException(arrow + " has no fixed width");
    };
  }

  private Vector integers(ArrowType.Int arrow) {
    int bits = arrow.getBitWidth();
    if (bits == Long.SIZE) {
      return arrow.getIsSigned()
          ? new LongVector(type, count, words(count), validity)
          : wide(this::longAt, row -> 0);
    }
    long mask = arrow.getIsSigned() ? -1 : (1L << bits) - 1;
    return switch (bits) {
      case Byte.SIZE -> longs(row -> data.get(row) & mask);
      case Short.SIZE -> longs(row -> data.getShort(row * Short.BYTES) & mask);
      default -> longs(row -> intAt(row) & mask);
    };
  }

  private Vector doubles(ArrowType.FloatingPoint arrow) {
    double[] values = new double[count];
    switch (arrow.getPrecision()) {
      case HALF -> Arrays.setAll(values, row -> Float16.toFloat(data.getShort(row * Short.BYTES)));
      case SINGLE -> Arrays.setAll(values, row -> data.getFloat(row * Float.BYTES));
      case DOUBLE -> data.asDoubleBuffer().get(values);
    }
    return new DoubleVector(type, count, values, validity);
  }

  private Vector decimals(int width) {
    if (WideVector.holds(type)) {
      return wide(row -> data.getLong(row * width), row -> data.getLong(row * width + Long.BYTES));
    }
    return longs(width == Integer.BYTES ? this::intAt : row -> data.getLong(row * width));
  }

  private Vector timestamps(ArrowType.Timestamp arrow) {
    return switch (arrow.getUnit()) {
      case SECOND -> longs(row -> scaled(row, Micros.PER_SECOND));
      case MILLISECOND -> longs(row -> scaled(row, Micros.PER_MILLISECOND));
      case MICROSECOND, NANOSECOND -> new LongVector(type, count, words(count), validity);
    };
  }

  private Vector times(ArrowType.Time arrow) {
    return switch (arrow.getUnit()) {
      case SECOND -> longs(row -> intAt(row) * Micros.PER_SECOND);
      case MILLISECOND -> longs(row -> intAt(row) * Micros.PER_MILLISECOND);
      case MICROSECOND -> longs(this::longAt);
      case NANOSECOND -> longs(row -> longAt(row) / Micros.NANOS);
    };
  }

  private Vector durations(ArrowType.Duration arrow) {
    IntToLongFunction micros =
        switch (arrow.getUnit()) {
          case SECOND -> row -> scaled(row, Micros.PER_SECOND);
          case MILLISECOND -> row -> scaled(row, Micros.PER_MILLISECOND);
          case MICROSECOND -> this::longAt;
          case NANOSECOND -> row -> longAt(row) / Micros.NANOS;
        };
    return wide(row -> 0, micros);
  }

  private Vector intervals(ArrowType.Interval arrow) {
    return switch (arrow.getUnit()) {
      case YEAR_MONTH -> wide(row -> intAt(row) & 0xFFFF_FFFFL, row -> 0);
      case DAY_TIME ->
          wide(
              row -> intAt(2 * row) << Integer.SIZE,
              row -> intAt(2 * row + 1) * Micros.PER_MILLISECOND);
      case MONTH_DAY_NANO ->
          wide(row -> longAt(2 * row), row -> longAt(2 * row + 1) / Micros.NANOS);
    };
  }

  private long scaled(int row, long factor) {
    try {
      return validity == null || Validity.get(validity, row)
          ? Math.multiplyExact(longAt(row), factor)
          : 0;
    } catch (ArithmeticException e) {
      throw new QueryException(ErrorCode.OVERFLOW, "An Arrow value is out of range for " + type, e);
    }
  }

  private long intAt(int index) {
    return data.getInt(index * Integer.BYTES);
  }

  private long longAt(int index) {
    return data.getLong(index * Long.BYTES);
  }

  private long[] words(int length) {
    long[] words = new long[length];
    data.asLongBuffer().get(words);
    return words;
  }

  private Vector longs(IntToLongFunction value) {
    long[] values = new long[count];
    Arrays.setAll(values, value);
    return new LongVector(type, count, values, validity);
  }

  private Vector wide(IntToLongFunction low, IntToLongFunction high) {
    long[] words = new long[2 * count];
    Arrays.setAll(words, i -> (i % 2 == 0 ? low : high).applyAsLong(i / 2));
    return new WideVector(type, count, words, validity);
  }
}
