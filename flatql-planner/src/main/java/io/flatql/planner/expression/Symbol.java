package io.flatql.planner.expression;

import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** A column of a plan. It equals only itself; its name is for people. */
public final class Symbol implements Expr {
  private final String name;
  private final SqlType type;

  public Symbol(String name, SqlType type) {
    this.name = name;
    this.type = type;
  }

  public String name() {
    return name;
  }

  /** Another column with the same name and type. */
  public Symbol fresh() {
    return new Symbol(name, type);
  }

  @Override
  public SqlType type() {
    return type;
  }

  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return this;
  }

  @Override
  public String toString() {
    return name;
  }
}
