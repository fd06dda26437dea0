package io.flatql.planner.bind.scope;

import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of a query.
 *
 * @param names one for each of the relation's columns; they need not differ
 */
public record BoundQuery(PlanWithOutputs relation, List<String> names) {
  public BoundQuery(PlanNode plan, List<Symbol> columns, List<String> names) {
    this(new PlanWithOutputs(plan, columns), names);
  }

  public PlanNode plan() {
    return relation.plan();
  }

  public List<Symbol> columns() {
    return relation.columns();
  }

  public List<SqlType> types() {
    return Items.map(columns(), Symbol::type);
  }

  public BoundQuery withPlan(PlanNode plan) {
    return new BoundQuery(relation.withPlan(plan), names);
  }

  /** The same rows, with the first columns under the given names. */
  public BoundQuery renamed(List<Identifier> aliases) {
    List<String> renamed = new ArrayList<>(names);
    for (int i = 0; i < Math.min(aliases.size(), names.size()); i++) {
      renamed.set(i, aliases.get(i).text());
    }
    return new BoundQuery(relation, renamed);
  }

  public BoundQuery castTo(List<SqlType> types) {
    if (types.equals(types())) {
      return this;
    }
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      values.add(Coercions.explicitCast(columns().get(i), types.get(i), false));
    }
    return project(plan(), values, names);
  }

  /** A query that computes the values over the input. */
  public static BoundQuery project(PlanNode input, List<Expr> values, List<String> names) {
    List<Symbol> columns = symbols(names, Items.map(values, Expr::type));
    return new BoundQuery(new Project(input, Plans.zip(columns, values)), columns, names);
  }

  public static List<Symbol> symbols(List<String> names, List<SqlType> types) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Symbol(names.get(i), types.get(i)))
        .toList();
  }
}
