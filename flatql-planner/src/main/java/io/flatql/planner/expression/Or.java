package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Three-valued OR. */
public record Or(List<Expr> terms) implements Expr {
  @Override
  public SqlType type() {
    return ScalarType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return terms;
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Or(Exprs.map(terms, mapper));
  }

  @Override
  public String toString() {
    return "(" + Exprs.join(terms, " OR ") + ")";
  }
}
