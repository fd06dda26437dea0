package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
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
    return new Or(Items.map(terms, mapper));
  }

  @Override
  public String toString() {
    return "(" + Items.join(terms, " OR ") + ")";
  }
}
