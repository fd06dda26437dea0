package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A hint that a join above will drop the rows whose key is not among these keys; if the key is a
 * list, the rows with no element among them. A source may apply it exactly, as a superset or not at
 * all. It stands only as a whole conjunct and is never evaluated.
 */
public record KeyFilter(Expr key, KeySet keys) implements Expr {
  @Override
  public SqlType type() {
    return ScalarType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(key);
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new KeyFilter(mapper.apply(key), keys);
  }

  @Override
  public String toString() {
    return key + " IN (join keys of " + keys.origin() + ")";
  }
}
