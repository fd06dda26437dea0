package io.flatql.planner.expression;

import java.util.function.UnaryOperator;

/**
 * A window function or aggregate with its frame. The plan node holds its partitioning and order.
 */
public record WindowCall(AggregateCall function, Frame frame, boolean ignoreNulls) {
  public WindowCall map(UnaryOperator<Expr> mapper) {
    return new WindowCall(function.map(mapper), frame.map(mapper), ignoreNulls);
  }

  @Override
  public String toString() {
    return function.toString();
  }
}
