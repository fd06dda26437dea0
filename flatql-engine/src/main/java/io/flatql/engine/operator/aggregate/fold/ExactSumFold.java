package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Sums integers, decimals or timestamps in 128 bits. A DECIMAL result is the sum; any other is the
 * mean.
 */
public final class ExactSumFold extends WordFold {
  private static final int WIDTH = 3;
  private static final int LOW = 1;
  private static final int HIGH = 2;
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private final SqlType resultType;
  private final int scale;

  public ExactSumFold(SqlType inputType, SqlType resultType) {
    super(resultType, WIDTH);
    this.resultType = resultType;
    this.scale = inputType instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  @Override
  public void add(int[] slots, Batch rows) {
    int count = rows.rowCount();
    if (rows.column(0) instanceof WideVector wide) {
      for (int i = 0; i < count; i++) {
        words[slots[i] * WIDTH]++;
        addWide(slots[i] * WIDTH, wide.low(i), wide.high(i));
      }
      return;
    }
    long[] values = ((LongVector) rows.column(0)).values();
    long[] state = words;
    for (int i = 0; i < count; i++) {
      int offset = slots[i] * WIDTH;
      long value = values[i];
      long before = state[offset + LOW];
      long after = before + value;
      state[offset]++;
      state[offset + LOW] = after;
      if (((before ^ after) & (value ^ after)) < 0) {
        state[offset + HIGH] += value < 0 ? -1 : 1;
      }
    }
  }

  /** The halves of a batch of longs can be summed apart, with no check for overflow. */
  @Override
  public void addToFirst(Batch rows) {
    if (!(rows.column(0) instanceof LongVector longs)) {
      super.addToFirst(rows);
      return;
    }
    long[] values = longs.values();
    long lowerHalves = 0;
    long upperHalves = 0;
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      lowerHalves += values[i] & 0xFFFF_FFFFL;
      upperHalves += values[i] >> Integer.SIZE;
    }
    words[0] += rows.rowCount();
    addWide(0, lowerHalves, 0);
    addWide(0, upperHalves << Integer.SIZE, upperHalves >> Integer.SIZE);
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    addWide(targetOffset, words[sourceOffset + LOW], high(sourceOffset));
  }

  @Override
  void append(VectorBuilder results, int offset) {
    if (results instanceof WideVector.Builder sums) {
      if (words[offset + HIGH] != 0 && total(offset).precision() > DecimalType.MAX_PRECISION) {
        throw overflow();
      }
      sums.append(words[offset + LOW], high(offset));
    } else if (results instanceof DoubleVector.Builder means) {
      means.append(mean(offset));
    } else {
      ((LongVector.Builder) results).append(meanInstant(offset));
    }
  }

  /**
   * The state is HIGH * 2^64 + LOW with both signed, so that HIGH changes only when LOW overflows.
   * This is the upper half of the same number in two's complement.
   */
  private long high(int offset) {
    return words[offset + HIGH] + (words[offset + LOW] >> 63);
  }

  private void addWide(int offset, long low, long high) {
    long before = words[offset + LOW];
    long after = before + low;
    long carry = ((before ^ after) & (low ^ after)) < 0 ? Long.signum(low) : 0;
    words[offset + LOW] = after;
    try {
      words[offset + HIGH] = Math.addExact(words[offset + HIGH], high - (low >> 63) + carry);
    } catch (ArithmeticException e) {
      throw overflow();
    }
  }

  private BigDecimal total(int offset) {
    BigInteger upper = BigInteger.valueOf(words[offset + HIGH]).shiftLeft(Long.SIZE);
    return new BigDecimal(upper.add(BigInteger.valueOf(words[offset + LOW])), scale);
  }

  private double mean(int offset) {
    long sum = words[offset + LOW];
    if (words[offset + HIGH] == 0 && sum > -EXACT_IN_DOUBLE && sum < EXACT_IN_DOUBLE) {
      return sum / (scale == 0 ? words[offset] : words[offset] * Math.pow(10, scale));
    }
    return total(offset)
        .divide(BigDecimal.valueOf(words[offset]), MathContext.DECIMAL128)
        .doubleValue();
  }

  /** Rounds as DuckDB does: to the nearest after the epoch, and towards it before. */
  private long meanInstant(int offset) {
    BigDecimal total = total(offset);
    RoundingMode rounding = total.signum() < 0 ? RoundingMode.DOWN : RoundingMode.HALF_DOWN;
    return total.divide(BigDecimal.valueOf(words[offset]), 0, rounding).longValueExact();
  }

  private QueryException overflow() {
    return new QueryException(
        ErrorCode.OVERFLOW,
        "The sum behind a %s result has more than 38 digits; cast its argument to DOUBLE"
            .formatted(resultType));
  }
}
