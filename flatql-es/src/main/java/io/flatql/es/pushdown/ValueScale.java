package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The values that a numeric, date or boolean field can hold, numbered in order. A bound worked out
 * on these steps is one that the field holds exactly, so the cluster has nothing to round.
 *
 * @param factor the steps in a unit of a scaled float
 */
record ValueScale(FieldType type, long first, long last, double factor) {
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final long MOST_MILLIS = Long.MAX_VALUE / Micros.PER_MILLISECOND;
  private static final long LAST_FINITE_DOUBLE = Double.doubleToLongBits(Double.MAX_VALUE);
  private static final long LAST_HALF_FLOAT = 0x7bff;
  private static final int HALF_FRACTION_BITS = 10;
  private static final int HALF_LEAST_EXPONENT = -24;
  private static final long LAST_EXACT_SCALED_STEP = 1L << 50;
  private static final BigInteger UNSIGNED_OFFSET = BigInteger.ONE.shiftLeft(Long.SIZE - 1);
  private static final Instant YEAR_1 = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");

  /** Two steps and those between them. */
  record Run(long from, long to) {}

  /** Null if the field holds none of those kinds. */
  static @Nullable ValueScale of(MappedField field) {
    FieldType type = field.type();
    long last =
        switch (type) {
          case BOOLEAN -> 1;
          case BYTE -> Byte.MAX_VALUE;
          case SHORT -> Short.MAX_VALUE;
          case INTEGER -> Integer.MAX_VALUE;
          case LONG, UNSIGNED_LONG, SCALED_FLOAT, DATE_NANOS -> Long.MAX_VALUE;
          case HALF_FLOAT -> LAST_HALF_FLOAT;
          case FLOAT -> Float.floatToIntBits(Float.MAX_VALUE);
          case DOUBLE -> LAST_FINITE_DOUBLE;
          case DATE -> MOST_MILLIS - 1;
          default -> 0;
        };
    long first = type == FieldType.BOOLEAN || type == FieldType.DATE_NANOS ? 0 : ~last;
    if (type == FieldType.DOUBLE && field.origin() == ValueOrigin.RUNTIME) {
      // Such a field can also hold the infinities and NaN, which is the greatest value.
      return new ValueScale(type, first - 1, last + 2, 1);
    }
    return last == 0 ? null : new ValueScale(type, first, last, field.scalingFactor());
  }

  boolean isDate() {
    return type.isDate();
  }

  /** The cell at a step. A negative floating step is the complement of its magnitude's bits. */
  Object value(long step) {
    long bits = step < 0 ? ~step : step;
    int sign = step < 0 ? -1 : 1;
    return switch (type) {
      case BOOLEAN -> Boolean.valueOf(step == 1);
      case UNSIGNED_LONG -> new BigDecimal(BigInteger.valueOf(step).add(UNSIGNED_OFFSET));
      case HALF_FLOAT -> Float.valueOf(sign * halfFloat((int) bits));
      case FLOAT -> Float.valueOf(sign * Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.valueOf(sign * Double.longBitsToDouble(bits));
      case SCALED_FLOAT -> Double.valueOf(step / factor);
      case DATE -> Instant.ofEpochMilli(step);
      case DATE_NANOS -> Instant.ofEpochSecond(0, step);
      default -> Long.valueOf(step);
    };
  }

  /** A step near a constant, from which to search. */
  long near(Object constant) {
    long step = 0;
    if (constant instanceof Instant instant) {
      double millis = instant.getEpochSecond() * 1e3 + instant.getNano() / (double) NANOS_PER_MILLI;
      step = (long) (type == FieldType.DATE_NANOS ? millis * NANOS_PER_MILLI : millis);
    } else if (constant instanceof Number number) {
      double value = number.doubleValue();
      long signs = value < 0 ? -1 : 0;
      step =
          switch (type) {
            case FLOAT -> Float.floatToIntBits(Math.abs((float) value)) ^ signs;
            case DOUBLE -> Double.doubleToLongBits(Math.abs(value)) ^ signs;
            case SCALED_FLOAT -> (long) (value * factor);
            case UNSIGNED_LONG -> number.longValue() ^ Long.MIN_VALUE;
            default -> number.longValue();
          };
    }
    return Math.max(first, Math.min(last, step));
  }

  /** Whether the step is neither an infinity nor NaN. */
  boolean isFinite(long step) {
    return type != FieldType.DOUBLE || (step < 0 ? ~step : step) <= LAST_FINITE_DOUBLE;
  }

  /** Whether the cluster can be told this step without losing digits. */
  boolean isExactAt(long step) {
    return type != FieldType.SCALED_FLOAT
        || step == first
        || step == last
        || Math.abs(step) < LAST_EXACT_SCALED_STEP;
  }

  /** The step as a value of a {@code term} query, in which a number is a date's milliseconds. */
  JsonNode term(long step) {
    Object value = value(step);
    if (!isFinite(step)) {
      return TextNode.valueOf(value.toString());
    }
    if (value instanceof Boolean flag) {
      return BooleanNode.valueOf(flag);
    }
    if (value instanceof BigDecimal unsigned) {
      return BigIntegerNode.valueOf(unsigned.toBigInteger());
    }
    return value instanceof Float || value instanceof Double
        ? DoubleNode.valueOf(((Number) value).doubleValue())
        : LongNode.valueOf(step);
  }

  /** The argument of a {@code range} query for these steps and those between them. */
  JsonNode range(long from, long to) {
    ObjectNode range = Dsl.object();
    if (from > first) {
      range.set("gte", type == FieldType.SCALED_FLOAT ? scaled(from - 0.5) : bound(from));
    }
    if (to < last && isDate()) {
      // The cluster rounds a date up for lte, but not for lt.
      range.set("lt", bound(to + 1));
    } else if (to < last) {
      range.set("lte", type == FieldType.SCALED_FLOAT ? scaled(to + 0.5) : bound(to));
    }
    if (isDate()) {
      boolean hasNumber = range.path("gte").isNumber() || range.path("lt").isNumber();
      range.put("format", "strict_date_optional_time_nanos" + (hasNumber ? "||epoch_millis" : ""));
    }
    return range;
  }

  private JsonNode bound(long step) {
    return value(step) instanceof Instant instant
            && !instant.isBefore(YEAR_1)
            && instant.isBefore(YEAR_10000)
        ? TextNode.valueOf(instant.toString())
        : term(step);
  }

  /** Halfway between two steps, a rounding error in the cluster's scaling does no harm. */
  private JsonNode scaled(double steps) {
    return DoubleNode.valueOf(steps / factor);
  }

  private static float halfFloat(int bits) {
    int exponent = bits >> HALF_FRACTION_BITS;
    int fraction = bits & ((1 << HALF_FRACTION_BITS) - 1);
    return exponent == 0
        ? Math.scalb((float) fraction, HALF_LEAST_EXPONENT)
        : Math.scalb(
            (float) (fraction | 1 << HALF_FRACTION_BITS), HALF_LEAST_EXPONENT + exponent - 1);
  }

  /** Compares a value with a constant of its own type or a wider one. */
  static int compare(Object value, Object constant) {
    if (value instanceof Long left && (constant instanceof Long || constant instanceof Integer)) {
      return Long.compare(left, ((Number) constant).longValue());
    }
    if (value instanceof Number left && constant instanceof Number right) {
      // Adding zero makes the two zeros one.
      return right instanceof Double || right instanceof Float
          ? Double.compare(left.doubleValue() + 0.0, right.doubleValue() + 0.0)
          : decimal(left).compareTo(decimal(right));
    }
    if (value instanceof IntervalValue || value instanceof String) {
      SqlType type = value instanceof String ? ScalarType.VARCHAR : ScalarType.INTERVAL;
      return Vector.constant(type, value, 1).compare(0, Vector.constant(type, constant, 1), 0);
    }
    return value instanceof Boolean left
        ? left.compareTo((Boolean) constant)
        : instant(value).compareTo(instant(constant));
  }

  private static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
  }

  private static Instant instant(Object time) {
    return time instanceof LocalDate date
        ? date.atStartOfDay(ZoneOffset.UTC).toInstant()
        : (Instant) time;
  }
}
