package io.flatql.engine.operator.aggregate;

import io.flatql.engine.operator.aggregate.pick.QuantilePicker;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.type.ListType;
import java.util.Arrays;

/** Reads the fractions and the direction of a call of a quantile function. */
final class Quantiles {
  private Quantiles() {}

  static QuantilePicker picker(AggregateCall call, boolean isContinuous) {
    boolean givesList =
        call.arguments().size() > 1 && call.arguments().get(1).type() instanceof ListType;
    return new QuantilePicker(
        Arrays.stream(fractions(call)).map(Math::abs).toArray(), isContinuous, givesList);
  }

  /** A negative fraction, or a descending ORDER BY, counts from the greatest value. */
  static boolean countsFromGreatest(AggregateCall call) {
    return Arrays.stream(fractions(call)).anyMatch(fraction -> fraction < 0)
        || (call.arguments().size() > 1
            && call.order().size() == 1
            && call.order().get(0).descending());
  }

  private static double[] fractions(AggregateCall call) {
    return call.arguments().size() > 1
        ? ConstantArguments.fractions(call.arguments())
        : new double[] {0.5};
  }
}
