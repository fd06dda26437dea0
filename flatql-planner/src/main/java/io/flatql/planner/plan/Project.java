package io.flatql.planner.plan;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;

/** Computes exactly these columns. A symbol that maps to itself passes through. */
public record Project(PlanNode input, Map<Symbol, Expr> assignments) implements PlanNode {

  /** All columns of the input, and more. */
  public static Project extending(PlanNode input, Map<Symbol, ? extends Expr> added) {
    List<Symbol> kept = input.outputs();
    Map<Symbol, Expr> assignments = Plans.zip(kept, kept);
    assignments.putAll(added);
    return new Project(input, assignments);
  }

  @Override
  public List<Symbol> outputs() {
    return List.copyOf(assignments.keySet());
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Project(mapper.child(input), mapper.definitions(assignments, mapper::expr));
  }
}
