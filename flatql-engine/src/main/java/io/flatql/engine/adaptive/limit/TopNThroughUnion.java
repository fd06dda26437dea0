package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Union;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes the first rows of each branch of a union, since no branch can give more than the limit. */
public final class TopNThroughUnion implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null
        || !(top.input() instanceof Union union)
        || top.order().stream().anyMatch(key -> Exprs.isVolatile(key.expr()))) {
      return Decision.pass();
    }
    Union limited =
        new Union(
            union.outputs(), Items.map(union.branches(), branch -> limited(branch, union, top)));
    // Ties stay as they come: by branch, and then in the order that their branch gave them.
    return Decision.of(
        planning
            .plan(limited, top.needed(wanted))
            .map(
                rows ->
                    top.cut(
                        top.order().isEmpty()
                            ? rows
                            : new PhysicalPlan.SortExec(
                                rows, top.order(), List.of(), top.count()))));
  }

  private static PlanWithOutputs limited(PlanWithOutputs branch, Union union, TopN top) {
    Map<Symbol, Expr> columns = union.columnsOf(branch);
    List<SortKey> keys =
        Items.map(top.order(), key -> key.map(expr -> Exprs.replace(expr, columns)));
    return branch.withPlan(
        new Limit(keys.isEmpty() ? branch.plan() : new Sort(branch.plan(), keys), top.count(), 0));
  }
}
