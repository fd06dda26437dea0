package io.flatql;

import io.flatql.planner.type.DecimalType;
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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. {@link #toString} gives its SQL spelling.
 *
 * <pre>{@code
 * ColumnType type = result.columns().get(0).type();
 * boolean holdsTexts = type.element().orElse(type).kind() == ColumnType.Kind.VARCHAR;
 * }</pre>
 */
public final class ColumnType {
  /** A family of types, with the class of the values that {@link Row#get} gives for it. */
  public enum Kind {
    /** The type of a bare NULL. */
    NULL(Object.class),
    BOOLEAN(Boolean.class),
    TINYINT(Integer.class),
    SMALLINT(Integer.class),
    INTEGER(Integer.class),
    BIGINT(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    DECIMAL(BigDecimal.class),
    /** Text, and the types JSON and IP, whose values are their text. */
    VARCHAR(String.class),
    DATE(LocalDate.class),
    TIMESTAMP(Instant.class),
    INTERVAL(Interval.class),
    LIST(List.class),
    STRUCT(Map.class),
    /** A time of day. */
    TIME(LocalTime.class);

    private final Class<?> javaType;

    Kind(Class<?> javaType) {
      this.javaType = javaType;
    }

    /** The class of this kind's values. */
    public Class<?> javaType() {
      return javaType;
    }
  }

  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;

  private final SqlType type;

  ColumnType(SqlType type) {
    this.type = type == ScalarType.WALL_CLOCK ? ScalarType.TIMESTAMP : type;
  }

  /** The family of this type. */
  public Kind kind() {
    if (type.isTextual()) {
      return Kind.VARCHAR;
    }
    if (type instanceof ScalarType) {
      return Kind.valueOf(type.toString());
    }
    return type instanceof DecimalType
        ? Kind.DECIMAL
        : type instanceof ListType ? Kind.LIST : Kind.STRUCT;
  }

  /** The digits of a DECIMAL, or 0. */
  public int precision() {
    return type instanceof DecimalType decimal ? decimal.precision() : 0;
  }

  /** The digits after the point of a DECIMAL or of a TIMESTAMP's seconds, or 0. */
  public int scale() {
    if (type.isTimestamp()) {
      return type == ScalarType.TIMESTAMP_NS ? NANOSECOND_DIGITS : MICROSECOND_DIGITS;
    }
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  /** The type of a LIST's elements, or empty. */
  public Optional<ColumnType> element() {
    return type instanceof ListType list
        ? Optional.of(new ColumnType(list.element()))
        : Optional.empty();
  }

  /** The members of a STRUCT, or none. */
  public List<Column> members() {
    return type instanceof StructType struct ? ResultColumns.describe(struct.fields()) : List.of();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnType that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
