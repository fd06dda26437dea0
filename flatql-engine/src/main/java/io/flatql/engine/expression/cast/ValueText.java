package io.flatql.engine.expression.cast;

import io.flatql.engine.data.time.IntervalText;
import io.flatql.engine.data.time.TimeText;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes values as a cast to VARCHAR does. */
public final class ValueText {
  private static final String NEEDS_QUOTES = "\"'(),:=[]{}";

  private ValueText() {}

  /** The text of a row that is not NULL. */
  public static String format(Vector vector, int row) {
    return format(Objects.requireNonNull(vector.get(row)), vector.type());
  }

  /** The text of a Java value, as {@link SqlType} prescribes it. */
  public static String format(Object value, SqlType type) {
    if (type instanceof ListType list) {
      StringJoiner text = new StringJoiner(", ", "[", "]");
      ((List<?>) value).forEach(element -> text.add(formatMember(element, list.element())));
      return text.toString();
    }
    if (type instanceof StructType struct) {
      return formatStruct((Map<?, ?>) value, struct);
    }
    if (type instanceof DecimalType decimal) {
      return NumberText.format((BigDecimal) value, decimal);
    }
    return switch ((ScalarType) type) {
      case FLOAT, DOUBLE -> NumberText.format(((Number) value).doubleValue(), type);
      case TIME -> TimeText.format((LocalTime) value);
      case DATE -> TimeText.format((LocalDate) value);
      case TIMESTAMP, TIMESTAMP_NS, WALL_CLOCK -> TimeText.format((Instant) value);
      case INTERVAL -> IntervalText.format((IntervalValue) value);
      default -> value.toString();
    };
  }

  private static String formatStruct(Map<?, ?> values, StructType type) {
    boolean positional = type.isPositional();
    StringJoiner text = new StringJoiner(", ", positional ? "(" : "{", positional ? ")" : "}");
    for (StructType.Field field : type.fields()) {
      String value = formatMember(values.get(field.name()), field.type());
      text.add(positional ? value : quote(field.name()) + ": " + value);
    }
    return text.toString();
  }

  private static String formatMember(@Nullable Object value, SqlType type) {
    if (value == null) {
      return "NULL";
    }
    String text = format(value, type);
    boolean nested =
        type instanceof ListType || type instanceof StructType || type == ScalarType.JSON;
    return !nested && isAmbiguous(text) ? quote(text) : text;
  }

  private static boolean isAmbiguous(String text) {
    return text.isEmpty()
        || text.equalsIgnoreCase("null")
        || text.strip().length() != text.length()
        || text.chars().anyMatch(next -> NEEDS_QUOTES.indexOf(next) >= 0);
  }

  private static String quote(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
