package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A searched CASE. A branch is computed only for the rows that take it. */
public record Case(List<When> branches, Expr otherwise) implements Expr {
  /** One WHEN and its THEN. */
  public record When(Expr condition, Expr result) {}

  public static Case of(Expr condition, Expr result, Expr otherwise) {
    return new Case(List.of(new When(condition, result)), otherwise);
  }

  @Override
  public SqlType type() {
    return otherwise.type();
  }

  @Override
  public List<Expr> children() {
    List<Expr> children = new ArrayList<>();
    for (When branch : branches) {
      children.add(branch.condition());
      children.add(branch.result());
    }
    children.add(otherwise);
    return children;
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Case(
        Items.map(
            branches,
            when -> new When(mapper.apply(when.condition()), mapper.apply(when.result()))),
        mapper.apply(otherwise));
  }

  @Override
  public String toString() {
    return branches.stream()
        .map(when -> "WHEN " + when.condition() + " THEN " + when.result())
        .collect(Collectors.joining(" ", "CASE ", " ELSE " + otherwise + " END"));
  }
}
