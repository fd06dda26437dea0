package io.flatql.planner.aggregate;

import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import java.util.function.Predicate;

/** What the partial step of an aggregate is able to do. */
public interface PartialStep {
  /** A step that does everything, on exactly the rows of the whole aggregate. */
  PartialStep ANYTHING = of(expr -> true);

  /** A step in the plan, which computes the expressions that pass the test. */
  static PartialStep of(Predicate<Expr> computable) {
    return new PartialStep() {
      @Override
      public boolean groupsBy(Expr key) {
        return computable.test(key);
      }

      @Override
      public boolean computes(AggregateCall call) {
        return call.inputs().stream().allMatch(computable);
      }
    };
  }

  boolean groupsBy(Expr key);

  /** Asked only of count, sum, min and max, perhaps with a FILTER. */
  boolean computes(AggregateCall call);

  /**
   * Whether the step is faster on plain columns, so that {@code sum(2 * x)} is best {@code 2 *
   * sum(x)}.
   */
  default boolean prefersColumns() {
    return false;
  }
}
