package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanMapper;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Project;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Lets everything read a column under its first symbol, and removes the projections that then
 * compute nothing. Joins and scans inside subqueries so come into view of the nodes above.
 */
final class DropRenames {
  private final Map<Symbol, Symbol> originals = new HashMap<>();

  static PlanWithOutputs apply(PlanWithOutputs relation) {
    DropRenames rule = new DropRenames();
    PlanNode plan = rule.drop(relation.plan());
    return new PlanWithOutputs(plan, Items.map(relation.columns(), rule::original));
  }

  private PlanNode drop(PlanNode node) {
    PlanNode plan = node.mapChildren(this::drop);
    if (plan instanceof Project project) {
      project
          .assignments()
          .forEach(
              (symbol, value) -> {
                if (value instanceof Symbol source) {
                  originals.put(symbol, original(source));
                }
              });
      if (project.assignments().values().stream().allMatch(Symbol.class::isInstance)) {
        return project.input();
      }
    }
    return plan.map(
        new PlanMapper(
            UnaryOperator.identity(), expr -> Exprs.replace(expr, originals), this::original));
  }

  private Symbol original(Symbol symbol) {
    return originals.getOrDefault(symbol, symbol);
  }
}
