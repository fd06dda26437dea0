package io.flatql.engine.expression.esql;

import io.flatql.engine.data.time.Intervals;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/**
 * How ES|QL holds the values of each SQL type. A FLOAT is a double. These are longs: a DECIMAL
 * without its point, a DATE in days, a timestamp in milliseconds or nanoseconds, and an interval
 * without months in milliseconds.
 */
public final class EsqlValues {
  private static final long MICROS_PER_MILLISECOND = 1_000;

  private EsqlValues() {}

  /** The value, converted to the type of ES|QL that holds a SQL type. */
  public static EsqlExpr as(SqlType type, EsqlExpr value) {
    if (type instanceof DecimalType) {
      return value.then("TO_LONG");
    }
    if (!(type instanceof ScalarType scalar)) {
      throw UntranslatableException.of(type);
    }
    return value.then(
        switch (scalar) {
          case BOOLEAN -> "TO_BOOLEAN";
          case TINYINT, SMALLINT, INTEGER -> "TO_INTEGER";
          case BIGINT, DATE, TIMESTAMP, TIMESTAMP_NS, WALL_CLOCK, INTERVAL -> "TO_LONG";
          case FLOAT, DOUBLE -> "TO_DOUBLE";
          case VARCHAR -> "TO_STRING";
          case IP -> "TO_IP";
          case NULL, JSON, TIME, BLOB -> throw UntranslatableException.of(type);
        });
  }

  /** The value as ES|QL must group, sort or look it up, which tells 0.0 from -0.0. */
  public static EsqlExpr asKey(SqlType type, EsqlExpr value) {
    return type.isFloating() ? value.plus(EsqlExpr.constant(0.0)) : value;
  }

  /** Whether {@link #fromLong} or the plain value restores what ES|QL returns. */
  public static boolean canReturn(SqlType type) {
    // The engine tells a day from 24 hours.
    return type != ScalarType.INTERVAL;
  }

  /** The Java value of a type that ES|QL holds as an integer or a long. */
  public static Object fromLong(SqlType type, long value) {
    if (type instanceof DecimalType decimal) {
      return BigDecimal.valueOf(value, decimal.scale());
    }
    return switch ((ScalarType) type) {
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP, WALL_CLOCK -> Instant.ofEpochMilli(value);
      case TIMESTAMP_NS -> Instant.EPOCH.plusNanos(value);
      case BIGINT -> Long.valueOf(value);
      default -> Integer.valueOf(Math.toIntExact(value));
    };
  }

  static EsqlExpr literal(Literal literal) {
    Object value = literal.value();
    SqlType type = literal.type();
    if (value == null) {
      return as(type, EsqlExpr.nothing());
    } else if (value instanceof Boolean || value instanceof Integer || type == ScalarType.VARCHAR) {
      return new EsqlExpr.Parameter(value);
    } else if (type == ScalarType.IP) {
      return as(type, new EsqlExpr.Parameter(value));
    } else if (type.isFloating() && Double.isFinite(((Number) value).doubleValue())) {
      return EsqlExpr.constant(((Number) value).doubleValue());
    }
    return EsqlExpr.constant(toLong(literal));
  }

  /** A constant of a type that ES|QL holds as a long. */
  static long toLong(Literal literal) {
    Object value = literal.value();
    try {
      if (value instanceof Long || value instanceof Integer) {
        return ((Number) value).longValue();
      } else if (value instanceof BigDecimal decimal) {
        return decimal.movePointRight(Decimals.scale(literal.type())).longValueExact();
      } else if (value instanceof LocalDate date) {
        return date.toEpochDay();
      } else if (value instanceof Instant time && literal.type() == ScalarType.TIMESTAMP_NS) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
      } else if (value instanceof Instant time
          && time.equals(time.truncatedTo(ChronoUnit.MILLIS))) {
        return time.toEpochMilli();
      } else if (value instanceof IntervalValue length
          && length.months() == 0
          && length.micros() % MICROS_PER_MILLISECOND == 0
          && length.days() * Long.signum(length.micros()) >= 0) {
        return Intervals.toMicros(length) / MICROS_PER_MILLISECOND;
      }
    } catch (ArithmeticException beyondLong) {
      throw UntranslatableException.of(literal);
    }
    throw UntranslatableException.of(literal);
  }

  /** An argument that a form must know, and that is not NULL. */
  static <T> T argument(Call call, int position, Class<T> type) {
    if (call.arguments().get(position) instanceof Literal literal
        && type.isInstance(literal.value())) {
      return type.cast(literal.value());
    }
    throw UntranslatableException.of(call);
  }

  /** An optional text that a form must know. */
  static String option(Call call, int position) {
    return call.arguments().size() > position ? argument(call, position, String.class) : "";
  }

  static void require(boolean agrees, Object work) {
    if (!agrees) {
      throw UntranslatableException.of(work);
    }
  }
}
