package io.flatql.planner.expression;

import java.util.function.UnaryOperator;

/** One term of an ORDER BY. */
public record SortKey(Expr expr, boolean descending, boolean nullsFirst) {
  public static SortKey ascending(Expr expr) {
    return new SortKey(expr, false, false);
  }

  public SortKey map(UnaryOperator<Expr> mapper) {
    return new SortKey(mapper.apply(expr), descending, nullsFirst);
  }

  @Override
  public String toString() {
    return expr + (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : "");
  }
}
