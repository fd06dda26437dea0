package io.flatql.planner.expression;

import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** A conversion, and what it does with a value that does not fit. */
public record Cast(Expr operand, SqlType type, OnFailure onFailure) implements Expr {
  /** What becomes of a value that the target type cannot hold. */
  public enum OnFailure {
    ERROR,
    /** TRY_CAST. */
    NULL,
    /** The nearest value, so that any TIMESTAMP can be compared with one in nanoseconds. */
    CLAMP
  }

  public Cast(Expr operand, SqlType type) {
    this(operand, type, OnFailure.ERROR);
  }

  @Override
  public List<Expr> children() {
    return List.of(operand);
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Cast(mapper.apply(operand), type, onFailure);
  }

  @Override
  public String toString() {
    return (onFailure == OnFailure.NULL ? "TRY_CAST(" : "CAST(") + operand + " AS " + type + ")";
  }
}
