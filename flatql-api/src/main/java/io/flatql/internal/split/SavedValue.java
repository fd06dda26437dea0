package io.flatql.internal.split;

import static java.util.Map.entry;

import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.IntervalValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A parameter's value with its Java class, which decides its SQL type and which JSON would lose.
 *
 * @param members the members of a list, or the months, days and microseconds of an interval
 */
record SavedValue(String type, String text, List<SavedValue> members) {
  private static final String NULL = "null";
  private static final String LIST = "List";
  private static final String INTERVAL = "Interval";

  /** For each class, the inverse of its {@code toString}. */
  private static final Map<String, Function<String, Object>> PARSERS =
      Map.ofEntries(
          entry("String", text -> text),
          entry("Character", text -> text.charAt(0)),
          entry("Boolean", Boolean::valueOf),
          entry("Byte", Byte::valueOf),
          entry("Short", Short::valueOf),
          entry("Integer", Integer::valueOf),
          entry("Long", Long::valueOf),
          entry("Float", Float::valueOf),
          entry("Double", Double::valueOf),
          entry("BigInteger", BigInteger::new),
          entry("BigDecimal", BigDecimal::new),
          entry("UUID", UUID::fromString),
          entry("Instant", Instant::parse),
          entry("OffsetDateTime", OffsetDateTime::parse),
          entry("ZonedDateTime", ZonedDateTime::parse),
          entry("LocalDateTime", LocalDateTime::parse),
          entry("LocalDate", LocalDate::parse),
          entry("LocalTime", LocalTime::parse),
          entry("Duration", Duration::parse),
          entry("Period", Period::parse));

  static SavedValue of(@Nullable Object value) {
    if (value == null) {
      return new SavedValue(NULL, "", List.of());
    }
    if (value instanceof List<?> list) {
      return new SavedValue(LIST, "", ofEach(list));
    }
    if (value instanceof IntervalValue length) {
      return new SavedValue(
          INTERVAL, "", ofEach(List.of(length.months(), length.days(), length.micros())));
    }
    if (value instanceof java.sql.Date date) {
      return of(date.toLocalDate());
    }
    if (value instanceof java.sql.Time time) {
      return of(time.toLocalTime());
    }
    if (value instanceof Date date) {
      return of(date.toInstant());
    }
    if (value instanceof SourcePredicate) {
      throw new QueryException(
          ErrorCode.NOT_SPLITTABLE,
          "The statement cannot be split: a query built with the client exists in this JVM only");
    }
    String type = value.getClass().getSimpleName();
    if (!PARSERS.containsKey(type)) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "A split cannot hold a parameter of the class " + value.getClass().getTypeName());
    }
    return new SavedValue(type, value.toString(), List.of());
  }

  static List<SavedValue> ofEach(List<?> values) {
    return values.stream().map(SavedValue::of).toList();
  }

  static List<@Nullable Object> restoreEach(List<SavedValue> saved) {
    List<@Nullable Object> values = new ArrayList<>();
    saved.forEach(value -> values.add(value.restore()));
    return values;
  }

  @Nullable Object restore() {
    return switch (type) {
      case NULL -> null;
      case LIST -> restoreEach(members);
      case INTERVAL ->
          new IntervalValue(
              Integer.parseInt(members.get(0).text),
              Integer.parseInt(members.get(1).text),
              Long.parseLong(members.get(2).text));
      default -> Objects.requireNonNull(PARSERS.get(type), type).apply(text);
    };
  }
}
