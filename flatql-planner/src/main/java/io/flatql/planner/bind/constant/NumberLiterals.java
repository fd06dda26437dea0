package io.flatql.planner.bind.constant;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Gives a number the narrowest of the types that DuckDB gives to literals. */
public final class NumberLiterals {
  /** Up to here DuckDB keeps an integer exact, so rounding it would change answers. */
  private static final int WIDEST_INTEGER_BITS = 128;

  private NumberLiterals() {}

  public static Literal parse(String text) {
    long digits = text.chars().filter(Character::isDigit).count();
    boolean hasExponent = text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
    if (hasExponent || digits > 2 * DecimalType.MAX_PRECISION) {
      return new Literal(Double.parseDouble(text), ScalarType.DOUBLE);
    }
    return text.indexOf('.') < 0
        ? integer(new BigInteger(text))
        : decimal(new BigDecimal(text), (int) Math.min(digits, DecimalType.MAX_PRECISION));
  }

  static Literal integer(BigInteger value) {
    if (value.bitLength() <= WIDEST_INTEGER_BITS
        && new BigDecimal(value).precision() > DecimalType.MAX_PRECISION) {
      throw new QueryException(
          ErrorCode.OVERFLOW,
          value + " has more than 38 digits; write it with an exponent for a DOUBLE");
    }
    if (value.abs().bitLength() < Integer.SIZE) {
      return new Literal(value.intValue(), ScalarType.INTEGER);
    }
    return value.bitLength() < Long.SIZE
        ? Literal.of(value.longValue())
        : decimal(new BigDecimal(value), DecimalType.MAX_PRECISION);
  }

  /** A DECIMAL of at least the given precision, or a DOUBLE if no DECIMAL holds the value. */
  static Literal decimal(BigDecimal value, int leastPrecision) {
    int scale = Math.max(value.scale(), 0);
    long integerDigits = Math.max((long) value.precision() - value.scale(), 0);
    long precision = Math.max(integerDigits + scale, leastPrecision);
    return precision > DecimalType.MAX_PRECISION
        ? new Literal(value.doubleValue(), ScalarType.DOUBLE)
        : new Literal(value.setScale(scale), new DecimalType((int) precision, scale));
  }
}
