package io.flatql.planner.plan;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.util.Collection;
import java.util.List;

/** Keeps the rows for which the condition is true. */
public record Filter(PlanNode input, Expr condition) implements PlanNode {
  /** The input under the conditions, or just the input if there are none. */
  public static PlanNode of(PlanNode input, Collection<Expr> conditions) {
    Expr condition = Exprs.and(conditions);
    return condition.equals(Literal.TRUE) ? input : new Filter(input, condition);
  }

  @Override
  public List<Symbol> outputs() {
    return input.outputs();
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Filter(mapper.child(input), mapper.expr(condition));
  }
}
