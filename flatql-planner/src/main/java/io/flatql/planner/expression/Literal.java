package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A constant, as the Java object that {@link SqlType} prescribes. */
public record Literal(@Nullable Object value, SqlType type) implements Expr {
  public static final Literal TRUE = new Literal(true, ScalarType.BOOLEAN);
  public static final Literal FALSE = new Literal(false, ScalarType.BOOLEAN);

  public static Literal of(long value) {
    return new Literal(value, ScalarType.BIGINT);
  }

  public static Literal of(String value) {
    return new Literal(value, ScalarType.VARCHAR);
  }

  public static Literal nullOf(SqlType type) {
    return new Literal(null, type);
  }

  public boolean isNull() {
    return value == null;
  }

  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return this;
  }

  @Override
  public String toString() {
    if (value == null) {
      return "NULL";
    }
    boolean quoted =
        value instanceof String
            || value instanceof Instant
            || value instanceof LocalDate
            || value instanceof LocalTime;
    return quoted ? "'" + value.toString().replace("'", "''") + "'" : value.toString();
  }
}
