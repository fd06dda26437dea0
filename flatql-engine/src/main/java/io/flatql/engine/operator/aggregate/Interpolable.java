package io.flatql.engine.operator.aggregate;

import io.flatql.engine.expression.signature.Parameter;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The parameter of continuous quantiles: it accepts the types that have values between values. */
enum Interpolable implements Parameter {
  VALUE;

  @Override
  public @Nullable SqlType accept(Expr argument) {
    SqlType type = argument.type();
    if (type.isInteger() || type == ScalarType.NULL || type.equals(DecimalType.HUGE_INTEGER)) {
      return ScalarType.DOUBLE;
    }
    if (type == ScalarType.DATE) {
      return ScalarType.WALL_CLOCK;
    }
    return type.isNumeric() || type.isTimestamp() ? type : null;
  }

  @Override
  public String toString() {
    return "number or time";
  }
}
