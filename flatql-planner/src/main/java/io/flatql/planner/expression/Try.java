package io.flatql.planner.expression;

import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** The operand, or NULL in the rows where a bad value or an overflow makes it fail. */
public record Try(Expr operand) implements Expr {
  @Override
  public SqlType type() {
    return operand.type();
  }

  @Override
  public List<Expr> children() {
    return List.copyOf(Exprs.symbols(operand));
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Try(mapper.apply(operand));
  }

  @Override
  public String toString() {
    return "TRY(" + operand + ")";
  }
}
