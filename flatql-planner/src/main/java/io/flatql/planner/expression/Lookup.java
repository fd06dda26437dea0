package io.flatql.planner.expression;

import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** An attribute of the dictionary's row with that key, or NULL if there is no such row. */
public record Lookup(Dictionary dictionary, int attribute, Expr key) implements Expr {
  @Override
  public SqlType type() {
    return dictionary.attributes().get(attribute).type();
  }

  @Override
  public List<Expr> children() {
    return List.of(key);
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Lookup(dictionary, attribute, mapper.apply(key));
  }

  @Override
  public String toString() {
    String name = dictionary.attributes().get(attribute).name();
    return "dictGet(" + Literal.of(dictionary.name()) + ", " + Literal.of(name) + ", " + key + ")";
  }
}
