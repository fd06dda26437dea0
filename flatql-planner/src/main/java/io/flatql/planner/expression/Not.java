package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Three-valued NOT. */
public record Not(Expr operand) implements Expr {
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
    return new Not(mapper.apply(operand));
  }

  @Override
  public String toString() {
    return operand instanceof IsNull test
        ? test.operand() + " IS NOT NULL"
        : "NOT (" + operand + ")";
  }
}
