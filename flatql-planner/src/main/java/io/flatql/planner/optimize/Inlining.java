package io.flatql.planner.optimize;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.Map;

/** Replaces computed columns by their expressions, without letting expressions grow unboundedly. */
final class Inlining {
  private static final int MOST_ADDED_NODES = 200;

  private Inlining() {}

  /**
   * Whether replacing the defined symbols in the expression leaves it of a sensible size, and
   * copies no volatile call.
   */
  static boolean isCheap(Expr expr, Map<Symbol, Expr> definitions) {
    return added(expr, definitions) <= MOST_ADDED_NODES;
  }

  private static long added(Expr expr, Map<Symbol, Expr> definitions) {
    if (expr instanceof Symbol symbol) {
      Expr definition = definitions.getOrDefault(symbol, symbol);
      return Exprs.isVolatile(definition) ? MOST_ADDED_NODES + 1 : size(definition) - 1;
    }
    return Exprs.parts(expr).stream().mapToLong(child -> added(child, definitions)).sum();
  }

  private static long size(Expr expr) {
    return 1 + Exprs.parts(expr).stream().mapToLong(Inlining::size).sum();
  }
}
