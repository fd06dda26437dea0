package io.flatql.planner.optimize;

import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Window;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recognises a bound on a window's order that can be applied before the window.
 *
 * <pre>
 * t &lt; 5 over sum(x) OVER (ORDER BY t)    passes: no row's total includes a later row
 * t &lt; 5 over lead(x) OVER (ORDER BY t)   stays
 * </pre>
 */
final class WindowCutoffs {
  private static final Set<BuiltIn> RANKS =
      Set.of(BuiltIn.ROW_NUMBER, BuiltIn.RANK, BuiltIn.DENSE_RANK);

  private WindowCutoffs() {}

  /**
   * Whether the condition keeps only the start of each partition, and the window's results there do
   * not depend on the rest.
   */
  static boolean cutsOffUnseenRows(Expr condition, Window window) {
    if (window.order().isEmpty() || window.order().get(0).nullsFirst()) {
      return false;
    }
    SortKey key = window.order().get(0);
    return condition instanceof Comparison test
        && Stream.of(test, test.flipped())
            .filter(turned -> turned.left().equals(key.expr()) && turned.right() instanceof Literal)
            .anyMatch(
                turned ->
                    switch (turned.operator()) {
                      case LESS, LESS_OR_EQUAL -> !key.descending();
                      case GREATER, GREATER_OR_EQUAL -> key.descending();
                      default -> false;
                    })
        && window.calls().values().stream().allMatch(WindowCutoffs::ignoresLaterRows);
  }

  private static boolean ignoresLaterRows(WindowCall call) {
    AggregateCall function = call.function();
    return call.frame().equals(Frame.DEFAULT)
        && (RunningAggregates.isFold(function) || RANKS.contains(function.handle().builtIn()));
  }
}
