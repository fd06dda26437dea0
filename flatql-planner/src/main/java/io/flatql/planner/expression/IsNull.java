package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** IS NULL. */
public record IsNull(Expr operand) implements Expr {
  @Override
  public SqlType type() {
    return ScalarType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(operand);
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new IsNull(mapper.apply(operand));
  }

  @Override
  public String toString() {
    return operand + " IS NULL";
  }
}
