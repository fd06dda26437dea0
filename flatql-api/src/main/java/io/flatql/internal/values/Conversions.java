package io.flatql.internal.values;

import io.flatql.Interval;
import io.flatql.engine.expression.cast.ValueText;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts scalar values to the class that a caller asks for. Where something would be lost, a
 * conversion throws an {@link ArithmeticException} or an {@link IllegalArgumentException}.
 */
final class Conversions {
  static final UnaryOperator<Object> UNCHANGED = value -> value;

  private Conversions() {}

  /** The conversion of a type's values to a class, or null if there is none. */
  static @Nullable UnaryOperator<Object> between(SqlType type, Class<?> target) {
    if (type == ScalarType.NULL) {
      return UNCHANGED;
    }
    if (type instanceof ListType || type instanceof StructType) {
      return null;
    }
    if (type == ScalarType.INTERVAL) {
      Function<Interval, Object> conversion = ofInterval(target);
      return conversion == null
          ? null
          : value -> conversion.apply(IntervalConversion.toPublic(value));
    }
    if (target == Object.class || target == naturalClass(type)) {
      return UNCHANGED;
    }
    if (target == String.class && type == ScalarType.TIME) {
      return value -> ValueText.format(value, type);
    }
    if (target == String.class) {
      return value ->
          value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }
    if (type.isNumeric()) {
      return ofNumber(type, target);
    }
    if (type.isTimestamp() || type == ScalarType.DATE) {
      Function<ZonedDateTime, Object> conversion = ofTime(target);
      return conversion == null ? null : value -> conversion.apply(inUtc(value));
    }
    return type.isTextual() ? ofText(target) : null;
  }

  /**
   * Whether values become the class only by a conversion that loses nothing. A JSON mapper would
   * cut 1.5 to 1, and take 1 for true.
   */
  static boolean isStrict(Class<?> target) {
    return Number.class.isAssignableFrom(target)
        || target.isEnum()
        || ofTime(target) != null
        || ofInterval(target) != null
        || target == Boolean.class
        || target == UUID.class;
  }

  private static Class<?> naturalClass(SqlType type) {
    if (!(type instanceof ScalarType scalar)) {
      return BigDecimal.class;
    }
    return switch (scalar) {
      case BOOLEAN -> Boolean.class;
      case TINYINT, SMALLINT, INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case VARCHAR, JSON, IP -> String.class;
      case DATE -> LocalDate.class;
      case TIME -> LocalTime.class;
      default -> Instant.class;
    };
  }

  private static @Nullable UnaryOperator<Object> ofNumber(SqlType type, Class<?> target) {
    if (target == Number.class) {
      return UNCHANGED;
    }
    if (target == Long.class) {
      return type.isInteger()
          ? value -> ((Number) value).longValue()
          : value -> exact(value).longValueExact();
    }
    if (target == Integer.class) {
      return type.isInteger()
          ? value -> Math.toIntExact(((Number) value).longValue())
          : value -> exact(value).intValueExact();
    }
    if (target == Double.class) {
      // A FLOAT is read by its digits: 4.7, not 4.699999809265137.
      return type == ScalarType.FLOAT
          ? value -> Double.valueOf(value.toString())
          : value ->
              value instanceof Integer whole
                  ? whole.doubleValue()
                  : unrounded(value, ((Number) value).doubleValue());
    }
    if (target == Float.class) {
      return value -> unrounded(value, ((Number) value).floatValue());
    }
    if (target == Short.class) {
      return value -> exact(value).shortValueExact();
    }
    if (target == Byte.class) {
      return value -> exact(value).byteValueExact();
    }
    if (target == BigInteger.class) {
      return value -> exact(value).toBigIntegerExact();
    }
    return target == BigDecimal.class ? Conversions::exact : null;
  }

  private static BigDecimal exact(Object number) {
    if (number instanceof Long || number instanceof Integer) {
      return BigDecimal.valueOf(((Number) number).longValue());
    }
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  /** A floating value that prints as the number it came from has lost nothing. */
  private static Number unrounded(Object number, Number floating) {
    if (number instanceof Double wide && wide.equals(floating.doubleValue())) {
      return floating;
    }
    BigDecimal exact = exact(number);
    requireWhole(
        exact(floating).compareTo(exact) == 0
            || new BigDecimal(floating.doubleValue()).compareTo(exact) == 0);
    return floating;
  }

  private static ZonedDateTime inUtc(Object time) {
    return time instanceof LocalDate date
        ? date.atStartOfDay(ZoneOffset.UTC)
        : ((Instant) time).atZone(ZoneOffset.UTC);
  }

  private static @Nullable Function<ZonedDateTime, Object> ofTime(Class<?> target) {
    if (target == LocalDate.class) {
      return time -> {
        requireWhole(time.toLocalTime().equals(LocalTime.MIDNIGHT));
        return time.toLocalDate();
      };
    }
    if (target == Instant.class) {
      return ZonedDateTime::toInstant;
    }
    if (target == OffsetDateTime.class) {
      return ZonedDateTime::toOffsetDateTime;
    }
    if (target == LocalDateTime.class) {
      return ZonedDateTime::toLocalDateTime;
    }
    return target == ZonedDateTime.class ? time -> time : null;
  }

  private static @Nullable Function<Interval, Object> ofInterval(Class<?> target) {
    if (target == Duration.class) {
      return interval -> {
        requireWhole(interval.months() == 0);
        return Duration.ofDays(interval.days()).plus(interval.micros(), ChronoUnit.MICROS);
      };
    }
    if (target == Period.class) {
      return interval -> {
        requireWhole(interval.micros() == 0);
        return Period.of(0, interval.months(), interval.days()).normalized();
      };
    }
    if (target == String.class) {
      return Interval::toString;
    }
    return target.isAssignableFrom(Interval.class) ? interval -> interval : null;
  }

  private static @Nullable UnaryOperator<Object> ofText(Class<?> target) {
    if (target == UUID.class) {
      return value -> UUID.fromString((String) value);
    }
    if (!target.isEnum()) {
      return null;
    }
    Map<String, Object> exact = new HashMap<>();
    Map<String, Object> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Object constant : target.getEnumConstants()) {
      exact.put(((Enum<?>) constant).name(), constant);
      anyCase.putIfAbsent(((Enum<?>) constant).name(), constant);
    }
    return value -> {
      Object constant = exact.containsKey(value) ? exact.get(value) : anyCase.get(value);
      if (constant == null) {
        throw new IllegalArgumentException();
      }
      return constant;
    };
  }

  private static void requireWhole(boolean nothingIsLost) {
    if (!nothingIsLost) {
      throw new ArithmeticException();
    }
  }
}
