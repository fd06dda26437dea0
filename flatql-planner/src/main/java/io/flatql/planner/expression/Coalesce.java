package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** The first operand that is not NULL. Later ones are computed only where needed. */
public record Coalesce(List<Expr> operands) implements Expr {
  @Override
  public SqlType type() {
    return operands.get(0).type();
  }

  @Override
  public List<Expr> children() {
    return operands;
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Coalesce(Items.map(operands, mapper));
  }

  @Override
  public String toString() {
    return "coalesce(" + Items.join(operands, ", ") + ")";
  }
}
