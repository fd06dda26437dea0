package io.flatql.engine.expression.cast;

import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.FLOAT;

import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.engine.expression.kernel.LongRange;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Conversions among numbers and booleans. They give NULL for the rows that do not fit. */
final class NumberCasts {
  private static final long GREATEST_EXACT_DOUBLE = 1L << 53;
  private static final long GREATEST_EXACT_FLOAT = 1L << 24;

  private NumberCasts() {}

  static Vector convert(Vector source, SqlType type) {
    if (type == BOOLEAN) {
      return toTruth(source);
    }
    if (source instanceof DoubleVector reals) {
      return fromFloating(reals, type);
    }
    if (type.isFloating()) {
      return toFloating(source, type);
    }
    if (source instanceof LongVector longs
        && Decimals.scale(type) >= Decimals.scale(source.type())
        && Decimals.scale(type) - Decimals.scale(source.type()) <= DecimalType.MAX_LONG_PRECISION) {
      if (!WideVector.holds(type)) {
        return scaleUp(longs, type);
      }
      if (DecimalType.holding(type).wholeDigits()
          >= DecimalType.holding(source.type()).wholeDigits()) {
        return widen(longs, type);
      }
    }
    return Casts.eachRow(source, type, row -> fit(Decimals.get(source, row), type));
  }

  /** The value in an integer or decimal type, or {@link ArithmeticException}. */
  static Number fit(BigDecimal value, SqlType type) {
    BigDecimal rounded = Decimals.fit(value, DecimalType.holding(type));
    if (type.isInteger() && !Coercions.holds(type, rounded.longValueExact())) {
      throw new ArithmeticException();
    }
    return rounded;
  }

  private static Vector toTruth(Vector source) {
    Vector zero = Vector.constant(source.type(), BigDecimal.ZERO, 1);
    LongResults results = new LongResults(source, BOOLEAN);
    for (int i = 0; i < source.length(); i++) {
      results.set(i, source.compareValues(i, zero, 0) == 0 ? 0 : 1, true);
    }
    return results.build();
  }

  private static Vector scaleUp(LongVector source, SqlType type) {
    long factor = factor(source, type);
    LongRange range = LongRange.of(type);
    LongRange allowed = new LongRange(range.least() / factor, range.greatest() / factor);
    long[] values = source.values();
    LongResults results = new LongResults(source, type);
    for (int i = 0; i < source.length(); i++) {
      results.set(i, values[i] * factor, allowed.contains(values[i]));
    }
    return results.build();
  }

  private static Vector widen(LongVector source, SqlType type) {
    long factor = factor(source, type);
    long[] values = source.values();
    long[] words = new long[2 * source.length()];
    for (int i = 0; i < source.length(); i++) {
      words[2 * i] = values[i] * factor;
      words[2 * i + 1] = Math.multiplyHigh(values[i], factor);
    }
    return new WideVector(type, source.length(), words, source.validity());
  }

  private static long factor(Vector source, SqlType type) {
    return Decimals.powerOfTen(Decimals.scale(type) - Decimals.scale(source.type()));
  }

  private static Vector fromFloating(DoubleVector source, SqlType type) {
    double[] values = source.values();
    if (type == DOUBLE) {
      return new DoubleVector(type, source.length(), values, source.validity());
    }
    if (type == FLOAT) {
      return Casts.eachRow(source, type, row -> narrow(values[row]));
    }
    double factor = powerOfTen(Decimals.scale(type));
    if (WideVector.holds(type)) {
      return Casts.eachRow(
          source,
          type,
          row -> {
            BigDecimal unscaled = new BigDecimal(unscaled(values[row] * factor, source.type()));
            return fit(unscaled.movePointLeft(Decimals.scale(type)), type);
          });
    }
    LongRange range = LongRange.of(type);
    boolean integer = type.isInteger();
    LongResults results = new LongResults(source, type);
    for (int i = 0; i < source.length(); i++) {
      double whole = integer ? Math.rint(values[i]) : unscaled(values[i] * factor, source.type());
      results.set(
          i, (long) whole, whole >= -0x1p63 && whole < 0x1p63 && range.contains((long) whole));
    }
    return results.build();
  }

  private static double unscaled(double scaled, SqlType sourceType) {
    return atPrecision(Decimals.roundHalfUp(scaled), sourceType);
  }

  private static @Nullable Float narrow(double value) {
    return Double.isFinite(value) && Float.isInfinite((float) value) ? null : (float) value;
  }

  /**
   * Divides the unscaled value by its power of ten, or its whole part and its fraction apart if it
   * is too long to be exact. This is DuckDB's rounding, on which comparisons with literals depend.
   */
  private static Vector toFloating(Vector source, SqlType type) {
    int scale = Decimals.scale(source.type());
    double divisor = atPrecision(powerOfTen(scale), type);
    long greatestExact = type == FLOAT ? GREATEST_EXACT_FLOAT : GREATEST_EXACT_DOUBLE;
    double[] results = new double[source.length()];
    if (scale == 0 && type != FLOAT && source instanceof LongVector integers) {
      long[] values = integers.values();
      for (int i = 0; i < results.length; i++) {
        results[i] = (double) values[i];
      }
      return new DoubleVector(type, results.length, results, source.validity());
    }
    for (int i = 0; i < results.length; i++) {
      boolean isLong = !(source instanceof WideVector wide) || wide.fitsLong(i);
      long low =
          source instanceof WideVector wide ? wide.low(i) : ((LongVector) source).values()[i];
      double value;
      if (isLong && (scale == 0 || (low >= -greatestExact && low <= greatestExact))) {
        value = (type == FLOAT ? (double) (float) low : (double) low) / divisor;
      } else {
        BigInteger[] parts =
            Decimals.get(source, i).unscaledValue().divideAndRemainder(BigInteger.TEN.pow(scale));
        double fraction = atPrecision(parts[1].doubleValue(), type) / divisor;
        value = atPrecision(parts[0].doubleValue(), type) + atPrecision(fraction, type);
      }
      results[i] = atPrecision(value, type);
    }
    return new DoubleVector(type, results.length, results, source.validity());
  }

  private static double atPrecision(double value, SqlType type) {
    return type == FLOAT ? (float) value : value;
  }

  private static double powerOfTen(int exponent) {
    return BigDecimal.ONE.scaleByPowerOfTen(exponent).doubleValue();
  }
}
