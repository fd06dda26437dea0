package io.flatql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts a cell to the class that a caller asks for, where nothing is lost. */
final class Conversions {
  private static final Map<Class<?>, Function<BigDecimal, Object>> EXACT_NUMBERS =
      Map.of(
          Byte.class, BigDecimal::byteValueExact,
          Short.class, BigDecimal::shortValueExact,
          Integer.class, BigDecimal::intValueExact,
          Long.class, BigDecimal::longValueExact,
          BigInteger.class, BigDecimal::toBigIntegerExact,
          BigDecimal.class, number -> number,
          Double.class, number -> unrounded(number, number.doubleValue()),
          Float.class, number -> unrounded(number, number.floatValue()));

  private Conversions() {}

  static <T> T convert(Object value, Class<T> target, Column column) {
    if (target.isInstance(value)) {
      return target.cast(value);
    }
    try {
      Object converted = lossless(value, target);
      if (converted != null) {
        return target.cast(converted);
      }
    } catch (ArithmeticException | NumberFormatException lossy) {
      throw new FlatQLException(
          FlatQLException.Code.TYPE_MISMATCH,
          "The value %s of column \"%s\" does not fit %s"
              .formatted(value, column.name(), target.getSimpleName()));
    }
    throw new FlatQLException(
        FlatQLException.Code.TYPE_MISMATCH,
        "Column \"%s\" is %s, which cannot be read as %s"
            .formatted(column.name(), column.type(), target.getSimpleName()));
  }

  private static @Nullable Object lossless(Object value, Class<?> target) {
    if (target == String.class) {
      return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }
    if (value instanceof Float single && target == Double.class) {
      return single.doubleValue();
    }
    if (value instanceof Integer number && target == Long.class) {
      return number.longValue();
    }
    if (value instanceof LocalDate date && target == Instant.class) {
      return date.atStartOfDay(ZoneOffset.UTC).toInstant();
    }
    Function<BigDecimal, Object> exact = EXACT_NUMBERS.get(target);
    if (exact == null || !(value instanceof Number number)) {
      return null;
    }
    return exact.apply(
        number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()));
  }

  /** A floating value that prints as the decimal it came from has lost nothing. */
  private static Number unrounded(BigDecimal exact, Number floating) {
    if (new BigDecimal(floating.toString()).compareTo(exact) != 0
        && new BigDecimal(floating.doubleValue()).compareTo(exact) != 0) {
      throw new ArithmeticException();
    }
    return floating;
  }
}
