package io.flatql.engine.operator.join;

import io.flatql.planner.expression.Comparison;
import java.util.Optional;

/** One of the four comparisons that order their operands. */
record Inequality(boolean isGreater, boolean isStrict) {
  static Optional<Inequality> of(Comparison.Operator operator) {
    return switch (operator) {
      case LESS -> Optional.of(new Inequality(false, true));
      case LESS_OR_EQUAL -> Optional.of(new Inequality(false, false));
      case GREATER -> Optional.of(new Inequality(true, true));
      case GREATER_OR_EQUAL -> Optional.of(new Inequality(true, false));
      default -> Optional.empty();
    };
  }

  /** Whether it holds between operands that compare as {@code order} says. */
  boolean holds(int order) {
    return order == 0 ? !isStrict : (order > 0) == isGreater;
  }
}
