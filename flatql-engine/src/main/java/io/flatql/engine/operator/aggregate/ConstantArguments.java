package io.flatql.engine.operator.aggregate;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and checks the constant that is the last argument of some aggregates. */
final class ConstantArguments {
  private ConstantArguments() {}

  /** The separator of {@code string_agg}. */
  static @Nullable String separator(List<Expr> arguments) {
    return arguments.size() == 1 ? "," : (String) last(arguments);
  }

  /** How many values {@code min}, {@code arg_min} and their kind list. */
  static int limit(List<Expr> arguments) {
    if (last(arguments) instanceof Long limit && limit > 0) {
      return (int) Math.min(Integer.MAX_VALUE, limit);
    }
    throw invalid("The number of values to list must be above 0, not " + last(arguments));
  }

  /** The fractions of a quantile. */
  static double[] fractions(List<Expr> arguments) {
    Object constant = last(arguments);
    List<?> values = constant instanceof List<?> list ? list : Collections.singletonList(constant);
    double[] fractions = values.stream().mapToDouble(ConstantArguments::fraction).toArray();
    if (Arrays.stream(fractions).anyMatch(fraction -> fraction < 0)
        && Arrays.stream(fractions).anyMatch(fraction -> fraction > 0)) {
      throw invalid("The fractions of one quantile must all have the same sign");
    }
    return fractions;
  }

  private static double fraction(@Nullable Object value) {
    if (value instanceof Double fraction && Math.abs(fraction) <= 1) {
      return fraction;
    }
    throw invalid("The fraction of a quantile must lie between -1 and 1, not " + value);
  }

  private static @Nullable Object last(List<Expr> arguments) {
    return ((Literal) arguments.get(arguments.size() - 1)).value();
  }

  private static QueryException invalid(String reason) {
    return new QueryException(ErrorCode.INVALID_VALUE, reason);
  }
}
