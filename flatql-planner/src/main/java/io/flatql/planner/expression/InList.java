package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Three-valued IN over candidates of the operand's type. FALSE if there are none. */
public record InList(Expr operand, List<Expr> candidates) implements Expr {
  private static final int MOST_SHOWN = 20;

  @Override
  public SqlType type() {
    return ScalarType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    List<Expr> children = new ArrayList<>(candidates.size() + 1);
    children.add(operand);
    children.addAll(candidates);
    return children;
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new InList(mapper.apply(operand), Items.map(candidates, mapper));
  }

  @Override
  public String toString() {
    int shown = Math.min(candidates.size(), MOST_SHOWN);
    String rest = shown < candidates.size() ? ", ... " + candidates.size() + " values" : "";
    return operand + " IN (" + Items.join(candidates.subList(0, shown), ", ") + rest + ")";
  }
}
