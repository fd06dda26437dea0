package io.flatql.engine.expression.signature;

import io.flatql.engine.data.time.TimeText;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import org.jspecify.annotations.Nullable;

/** The parameters that accept many types. */
public enum TypeFamily implements Parameter {
  /** Any argument, as it is. */
  ANY("ANY"),
  /** A decimal as it is, or an integer as the decimal that holds it. */
  ANY_DECIMAL("DECIMAL"),
  /** An integer, or a sum of integers, but no other decimal. */
  HUGE_INTEGER("DECIMAL(38,0)"),
  /** A timestamp of whichever kind it is, or a date as its midnight. */
  ANY_TIMESTAMP("TIMESTAMP"),
  ANY_LIST("LIST"),
  ANY_STRUCT("STRUCT"),
  /** A value of the one type that all such arguments, and the {@link #ELEMENTS}, are cast to. */
  ELEMENT("T"),
  /** A list of {@link #ELEMENT}. */
  ELEMENTS("T[]");

  private final String label;

  TypeFamily(String label) {
    this.label = label;
  }

  @Override
  public @Nullable SqlType accept(Expr argument) {
    SqlType type = argument.type();
    return switch (this) {
      case ANY, ELEMENT -> type;
      case ANY_DECIMAL ->
          type instanceof DecimalType || type.isInteger() || type == ScalarType.NULL
              ? DecimalType.holding(type)
              : null;
      case HUGE_INTEGER ->
          type.isInteger() || type.equals(DecimalType.HUGE_INTEGER)
              ? DecimalType.HUGE_INTEGER
              : null;
      case ANY_TIMESTAMP -> timestamp(argument);
      case ANY_LIST, ELEMENTS -> list(type);
      case ANY_STRUCT -> type instanceof StructType ? type : null;
    };
  }

  @Override
  public String toString() {
    return label;
  }

  private static @Nullable SqlType timestamp(Expr argument) {
    SqlType type = argument.type();
    if (type.isTimestamp()) {
      return type;
    }
    if (type == ScalarType.DATE
        || (argument instanceof Literal literal
            && literal.value() instanceof String text
            && TimeText.isWallClock(text))) {
      return ScalarType.WALL_CLOCK;
    }
    return Coercions.isImplicit(argument, ScalarType.TIMESTAMP) ? ScalarType.TIMESTAMP : null;
  }

  private static @Nullable SqlType list(SqlType type) {
    if (type == ScalarType.NULL) {
      return new ListType(type);
    }
    return type instanceof ListType ? type : null;
  }
}
