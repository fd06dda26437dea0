package io.flatql.engine.data.vector;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Integers, booleans (0 and 1), dates (days), timestamps (micro- or nanoseconds), unscaled decimals
 * of up to 18 digits, and the NULL type.
 */
public final class LongVector extends Vector {
  private final long[] values;

  public LongVector(SqlType type, int length, long[] values, long @Nullable [] validity) {
    super(type, length, validity);
    this.values = values;
  }

  public static boolean holds(SqlType type) {
    return PhysicalType.of(type) == PhysicalType.LONG;
  }

  public long[] values() {
    return values;
  }

  @Override
  public LongVector gather(int[] rows, int count) {
    long[] gathered = new long[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = rows[i] < 0 ? 0 : values[rows[i]];
    }
    return new LongVector(type(), count, gathered, gatherValidity(rows, count));
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    return Long.compare(values[row], ((LongVector) other).values[otherRow]);
  }

  @Override
  public long byteSize(int from, int count) {
    return (long) count * Long.BYTES;
  }

  @Override
  long arrayBytes() {
    return (long) values.length * Long.BYTES;
  }

  @Override
  Object box(int row) {
    long value = values[row];
    if (type() instanceof DecimalType decimal) {
      return BigDecimal.valueOf(value, decimal.scale());
    }
    return switch ((ScalarType) type()) {
      case BOOLEAN -> Boolean.valueOf(value != 0);
      case TINYINT, SMALLINT, INTEGER -> Integer.valueOf((int) value);
      case TIME -> LocalTime.ofNanoOfDay(TimeUnit.MICROSECONDS.toNanos(value));
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP, TIMESTAMP_NS, WALL_CLOCK -> EpochUnits.toInstant(value, type());
      default -> Long.valueOf(value);
    };
  }

  /** Builds a {@link LongVector}. */
  public static final class Builder extends VectorBuilder {
    private long[] values;

    public Builder(SqlType type, int capacity) {
      super(type, capacity);
      values = new long[capacity];
    }

    public void append(long value) {
      int row = claim(1);
      values[row] = value;
    }

    @Override
    public LongVector build() {
      return new LongVector(type(), length(), values, validity());
    }

    @Override
    void resize(int rows) {
      values = Arrays.copyOf(values, rows);
    }

    @Override
    void copy(Vector source, int from, int at, int count) {
      System.arraycopy(((LongVector) source).values, from, values, at, count);
    }

    @Override
    void unbox(Object value) {
      if (value instanceof Boolean truth) {
        append(truth ? 1 : 0);
      } else if (value instanceof Instant instant) {
        append(EpochUnits.fromInstant(instant, type()));
      } else if (value instanceof LocalTime time) {
        append(TimeUnit.NANOSECONDS.toMicros(time.toNanoOfDay()));
      } else if (value instanceof LocalDate date) {
        append(date.toEpochDay());
      } else if (type() instanceof DecimalType decimal) {
        append(((BigDecimal) value).movePointRight(decimal.scale()).longValueExact());
      } else {
        append(((Number) value).longValue());
      }
    }
  }
}
