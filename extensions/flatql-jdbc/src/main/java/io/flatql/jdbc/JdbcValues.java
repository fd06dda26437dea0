package io.flatql.jdbc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The conversions of JDBC's getters. A whole number is never cut or rounded to fit, and a
 * timestamp's date and time of day are those in UTC.
 */
final class JdbcValues {
  private static final int FIRST_GREGORIAN_YEAR = 1583;
  private static final int LAST_FOUR_DIGIT_YEAR = 9999;

  private static final Map<Class<?>, Function<Object, Object>> CONVERSIONS =
      Map.ofEntries(
          Map.entry(String.class, JdbcValues::text),
          Map.entry(Boolean.class, JdbcValues::truth),
          Map.entry(Byte.class, value -> decimal(value).byteValueExact()),
          Map.entry(Short.class, value -> decimal(value).shortValueExact()),
          Map.entry(Integer.class, value -> decimal(value).intValueExact()),
          Map.entry(Long.class, value -> decimal(value).longValueExact()),
          Map.entry(BigInteger.class, value -> decimal(value).toBigIntegerExact()),
          Map.entry(BigDecimal.class, JdbcValues::decimal),
          Map.entry(Float.class, value -> number(value).floatValue()),
          Map.entry(
              Double.class,
              value ->
                  value instanceof Float digits
                      ? Double.parseDouble(digits.toString())
                      : number(value).doubleValue()),
          Map.entry(UUID.class, value -> UUID.fromString(text(value))),
          Map.entry(Instant.class, JdbcValues::instant),
          Map.entry(OffsetDateTime.class, JdbcValues::inUtc),
          Map.entry(ZonedDateTime.class, value -> inUtc(value).toZonedDateTime()),
          Map.entry(LocalDateTime.class, value -> inUtc(value).toLocalDateTime()),
          Map.entry(LocalDate.class, value -> inUtc(value).toLocalDate()),
          Map.entry(LocalTime.class, JdbcValues::timeOfDay),
          Map.entry(Timestamp.class, JdbcValues::timestamp),
          Map.entry(Date.class, value -> sqlDate(inUtc(value).toLocalDate())),
          Map.entry(Time.class, value -> Time.valueOf(timeOfDay(value))));

  private JdbcValues() {}

  static <T> T convert(Object value, Class<T> target) throws SQLException {
    if (target.isInstance(value)) {
      return target.cast(value);
    }
    Function<Object, Object> conversion = CONVERSIONS.get(target);
    if (conversion == null) {
      throw unconvertible(value, target, null);
    }
    try {
      return target.cast(conversion.apply(value));
    } catch (ArithmeticException | IllegalArgumentException | DateTimeException unfit) {
      throw unconvertible(value, target, unfit);
    }
  }

  static ZoneId zoneOf(@Nullable Calendar calendar) {
    return calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId();
  }

  private static SQLException unconvertible(
      Object value, Class<?> target, @Nullable Throwable cause) {
    return new SQLDataException(
        "The value %s cannot be converted to %s".formatted(text(value), target.getName()),
        "22018",
        cause);
  }

  private static LocalTime timeOfDay(Object value) {
    return value instanceof LocalTime time ? time : inUtc(value).toLocalTime();
  }

  private static String text(Object value) {
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private static boolean truth(Object value) {
    return switch (text(value).strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> decimal(value).signum() != 0;
    };
  }

  private static Number number(Object value) {
    return value instanceof Number number ? number : decimal(value);
  }

  private static BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    if (value instanceof Long || value instanceof Integer) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return new BigDecimal(value.toString().strip());
  }

  private static Instant instant(Object value) {
    if (value instanceof Instant instant) {
      return instant;
    }
    return value instanceof LocalDate date
        ? date.atStartOfDay(ZoneOffset.UTC).toInstant()
        : Instant.parse(value.toString());
  }

  /** A DATE starts at midnight in the JVM's zone, so that the timestamp shows the same day. */
  private static Timestamp timestamp(Object value) {
    return value instanceof LocalDate day
        ? new Timestamp(sqlDate(day).getTime())
        : Timestamp.from(instant(value));
  }

  private static OffsetDateTime inUtc(Object value) {
    return instant(value).atOffset(ZoneOffset.UTC);
  }

  /** The legacy calendar lacks some days, and would give another in their place. */
  private static Date sqlDate(LocalDate day) {
    Date date = Date.valueOf(day);
    boolean ordinary =
        day.getYear() >= FIRST_GREGORIAN_YEAR && day.getYear() <= LAST_FOUR_DIGIT_YEAR;
    if (!ordinary && !date.toLocalDate().equals(day)) {
      throw new DateTimeException("Only a LocalDate holds this day");
    }
    return date;
  }
}
