package io.flatql.planner.bind.constant;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.lang.reflect.Array;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes constants of the Java values that are given as parameters. */
public final class JavaValues {

  private JavaValues() {}

  /** The members of a collection or an array, or nothing if the value is neither. */
  public static Optional<List<Expr>> members(@Nullable Object value, Functions functions) {
    List<Expr> members = new ArrayList<>();
    if (value instanceof Collection<?> collection) {
      collection.forEach(member -> members.add(constant(member, functions)));
    } else if (value != null && value.getClass().isArray() && !(value instanceof byte[])) {
      for (int i = 0; i < Array.getLength(value); i++) {
        members.add(constant(Array.get(value, i), functions));
      }
    } else {
      return Optional.empty();
    }
    return Optional.of(members);
  }

  public static Expr constant(@Nullable Object value, Functions functions) {
    return members(value, functions)
        .map(members -> functions.scalar(BuiltIn.LIST_VALUE, members))
        .orElseGet(() -> scalar(value));
  }

  /** The SQL value of a Java value that is not a collection. */
  public static Literal scalar(@Nullable Object value) {
    if (value == null) {
      return Literal.nullOf(ScalarType.NULL);
    }
    if (value instanceof SourcePredicate) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "A Query is a condition, and not a value. Write QUERY(?), or QUERY(alias, ?) in a join");
    }
    if (value instanceof Boolean) {
      return new Literal(value, ScalarType.BOOLEAN);
    }
    if (value instanceof CharSequence || value instanceof Character || value instanceof UUID) {
      return Literal.of(value.toString());
    }
    if (value instanceof Enum<?> constant) {
      return Literal.of(constant.name());
    }
    if (value instanceof Number number) {
      return number(number);
    }
    return temporal(value);
  }

  private static Literal number(Number value) {
    if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return new Literal(value.intValue(), ScalarType.INTEGER);
    }
    if (value instanceof Long) {
      return Literal.of(value.longValue());
    }
    if (value instanceof Float || value instanceof Double) {
      return new Literal(value, value instanceof Float ? ScalarType.FLOAT : ScalarType.DOUBLE);
    }
    if (value instanceof BigInteger integer) {
      return NumberLiterals.integer(integer);
    }
    if (value instanceof BigDecimal decimal) {
      return NumberLiterals.decimal(decimal, 1);
    }
    throw unsupported(value);
  }

  private static Literal temporal(Object value) {
    if (value instanceof Instant instant) {
      return timestamp(instant, ScalarType.TIMESTAMP);
    }
    if (value instanceof OffsetDateTime time) {
      return temporal(time.toInstant());
    }
    if (value instanceof ZonedDateTime time) {
      return temporal(time.toInstant());
    }
    if (value instanceof LocalDateTime time) {
      return timestamp(time.toInstant(ZoneOffset.UTC), ScalarType.WALL_CLOCK);
    }
    if (value instanceof LocalDate) {
      return new Literal(value, ScalarType.DATE);
    }
    if (value instanceof LocalTime time) {
      return new Literal(time.truncatedTo(ChronoUnit.MICROS), ScalarType.TIME);
    }
    if (value instanceof java.sql.Time time) {
      return temporal(time.toLocalTime());
    }
    if (value instanceof java.sql.Date date) {
      return temporal(date.toLocalDate());
    }
    if (value instanceof Date date) {
      return temporal(date.toInstant());
    }
    try {
      return new Literal(interval(value), ScalarType.INTERVAL);
    } catch (ArithmeticException e) {
      throw new QueryException(ErrorCode.OVERFLOW, value + " is out of range for INTERVAL", e);
    }
  }

  private static Literal timestamp(Instant instant, SqlType inMicros) {
    // Outside the years that have nanoseconds, as at the end of 9999, no value can lie in the gap.
    boolean hasNanos =
        !instant.truncatedTo(ChronoUnit.MICROS).equals(instant)
            && Math.abs(instant.getEpochSecond())
                < Long.MAX_VALUE / EpochUnits.perSecond(ScalarType.TIMESTAMP_NS);
    SqlType type = hasNanos ? ScalarType.TIMESTAMP_NS : inMicros;
    return new Literal(EpochUnits.toInstant(EpochUnits.fromInstant(instant, type), type), type);
  }

  private static IntervalValue interval(Object value) {
    if (value instanceof Duration duration) {
      return new IntervalValue(0, 0, duration.dividedBy(ChronoUnit.MICROS.getDuration()));
    }
    if (value instanceof Period period) {
      int months = Math.toIntExact(period.toTotalMonths());
      return new IntervalValue(months, (int) period.get(ChronoUnit.DAYS), 0);
    }
    if (value instanceof IntervalValue interval) {
      return interval;
    }
    throw unsupported(value);
  }

  private static QueryException unsupported(Object value) {
    return new QueryException(
        ErrorCode.INVALID_PARAMETER,
        "A "
            + value.getClass().getTypeName()
            + " has no SQL value. Pass a string, number, boolean, date, time, timestamp, Duration,"
            + " Period or a collection of them");
  }
}
