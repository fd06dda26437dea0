package io.flatql.engine.expression.kernel;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** Helpers for exact numbers. */
public final class Decimals {
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10)
          .limit(DecimalType.MAX_LONG_PRECISION + 1)
          .toArray();

  private Decimals() {}

  /** Ten to a power from 0 to 18. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** The digits after the point of an integer or decimal type. */
  public static int scale(SqlType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  /** A row of an integer, boolean or decimal vector. */
  public static BigDecimal get(Vector vector, int row) {
    return vector instanceof WideVector wide
        ? wide.decimal(row)
        : BigDecimal.valueOf(((LongVector) vector).values()[row], scale(vector.type()));
  }

  /** The value rounded to the type's scale, or {@link ArithmeticException} if it is too large. */
  public static BigDecimal fit(BigDecimal value, DecimalType type) {
    // Judging the magnitude first keeps an exponent such as 1e999999999 from being written out.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -type.scale()) {
      return BigDecimal.valueOf(0, type.scale());
    }
    if (wholeDigits > type.wholeDigits()) {
      throw new ArithmeticException();
    }
    BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (rounded.precision() > type.precision()) {
      throw new ArithmeticException();
    }
    return rounded;
  }

  /** The nearest whole number, away from zero on a tie. */
  public static double roundHalfUp(double value) {
    double nearest = Math.rint(value);
    return Math.abs(value - nearest) == 0.5 ? value + Math.copySign(0.5, value) : nearest;
  }
}
