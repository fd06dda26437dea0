package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A list compared with a scalar: the three-valued OR of {@code test} over the list's elements, each
 * standing for {@code element}. NULL for a NULL list, FALSE for an empty one.
 */
public record AnyElement(Expr list, Symbol element, Expr test) implements Expr {
  @Override
  public SqlType type() {
    return ScalarType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(list, test);
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new AnyElement(mapper.apply(list), element, mapper.apply(test));
  }

  @Override
  public String toString() {
    return Exprs.replace(test, Map.of(element, list)).toString();
  }
}
