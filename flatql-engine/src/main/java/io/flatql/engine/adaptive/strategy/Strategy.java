package io.flatql.engine.adaptive.strategy;

import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import java.util.Set;

/** One way to plan one kind of node. A strategy holds no state, and sends no request. */
public interface Strategy {
  /**
   * Plans the node, or declines it so that the next strategy is tried.
   *
   * @param wanted the outputs of the node that the plan must have; it may have more
   */
  Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning);
}
