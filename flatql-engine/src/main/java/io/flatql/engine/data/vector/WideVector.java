package io.flatql.engine.data.vector;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Values of two longs each, the low one first: unscaled decimals of more than 18 digits in two's
 * complement, IP addresses, and intervals (months and days in the low long, microseconds in the
 * high one).
 */
public final class WideVector extends Vector {
  private final long[] words;

  public WideVector(SqlType type, int length, long[] words, long @Nullable [] validity) {
    super(type, length, validity);
    this.words = words;
  }

  public static boolean holds(SqlType type) {
    return PhysicalType.of(type) == PhysicalType.WIDE;
  }

  public long[] words() {
    return words;
  }

  public long low(int row) {
    return words[2 * row];
  }

  public long high(int row) {
    return words[2 * row + 1];
  }

  /** Whether a decimal's unscaled value is just its low long. */
  public boolean fitsLong(int row) {
    return high(row) == low(row) >> 63;
  }

  public BigDecimal decimal(int row) {
    int scale = ((DecimalType) type()).scale();
    if (fitsLong(row)) {
      return BigDecimal.valueOf(low(row), scale);
    }
    byte[] bytes = ByteBuffer.allocate(2 * Long.BYTES).putLong(high(row)).putLong(low(row)).array();
    return new BigDecimal(new BigInteger(bytes), scale);
  }

  public IntervalValue interval(int row) {
    return new IntervalValue((int) low(row), (int) (low(row) >> 32), high(row));
  }

  public IpAddress address(int row) {
    return new IpAddress(high(row), low(row));
  }

  /** An interval's length in whole days, by which, and then by its remainder, intervals compare. */
  private long intervalDays(int row) {
    return (long) (int) low(row) * IntervalValue.DAYS_PER_MONTH
        + (low(row) >> 32)
        + Math.floorDiv(high(row), IntervalValue.MICROS_PER_DAY);
  }

  /** The microseconds of an interval beyond {@link #intervalDays}. */
  private long intervalRemainder(int row) {
    return Math.floorMod(high(row), IntervalValue.MICROS_PER_DAY);
  }

  /** The first of two longs that compare as the row's value does. */
  public long major(int row) {
    if (type() == ScalarType.INTERVAL) {
      return intervalDays(row);
    }
    return type() == ScalarType.IP ? high(row) ^ Long.MIN_VALUE : high(row);
  }

  /** The long that decides between rows with the same {@link #major}. */
  public long minor(int row) {
    return type() == ScalarType.INTERVAL ? intervalRemainder(row) : low(row) ^ Long.MIN_VALUE;
  }

  @Override
  public WideVector gather(int[] rows, int count) {
    long[] gathered = new long[2 * count];
    for (int i = 0; i < count; i++) {
      if (rows[i] >= 0) {
        gathered[2 * i] = low(rows[i]);
        gathered[2 * i + 1] = high(rows[i]);
      }
    }
    return new WideVector(type(), count, gathered, gatherValidity(rows, count));
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    WideVector wide = (WideVector) other;
    int byMajor = Long.compare(major(row), wide.major(otherRow));
    return byMajor != 0 ? byMajor : Long.compare(minor(row), wide.minor(otherRow));
  }

  @Override
  public long byteSize(int from, int count) {
    return 2L * count * Long.BYTES;
  }

  @Override
  long arrayBytes() {
    return (long) words.length * Long.BYTES;
  }

  @Override
  Object box(int row) {
    if (type() == ScalarType.IP) {
      return address(row).toString();
    }
    return type() == ScalarType.INTERVAL ? interval(row) : decimal(row);
  }

  /** Builds a {@link WideVector}. */
  public static final class Builder extends VectorBuilder {
    private long[] words;

    public Builder(SqlType type, int capacity) {
      super(type, capacity);
      words = new long[2 * capacity];
    }

    public void append(long low, long high) {
      int row = claim(1);
      words[2 * row] = low;
      words[2 * row + 1] = high;
    }

    public void append(IpAddress address) {
      append(address.low(), address.high());
    }

    private void append(IntervalValue interval) {
      append(
          ((long) interval.days() << 32) | Integer.toUnsignedLong(interval.months()),
          interval.micros());
    }

    /** Appends a decimal that the type holds without rounding. */
    private void append(BigDecimal decimal) {
      BigInteger unscaled =
          decimal.movePointRight(((DecimalType) type()).scale()).toBigIntegerExact();
      append(unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValue());
    }

    @Override
    public WideVector build() {
      return new WideVector(type(), length(), words, validity());
    }

    @Override
    void resize(int rows) {
      words = Arrays.copyOf(words, 2 * rows);
    }

    @Override
    void copy(Vector source, int from, int at, int count) {
      System.arraycopy(((WideVector) source).words, 2 * from, words, 2 * at, 2 * count);
    }

    @Override
    void unbox(Object value) {
      if (value instanceof IntervalValue interval) {
        append(interval);
      } else if (value instanceof String address) {
        append(IpAddress.of(address));
      } else {
        append((BigDecimal) value);
      }
    }
  }
}
