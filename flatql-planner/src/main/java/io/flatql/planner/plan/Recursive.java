package io.flatql.planner.plan;

import io.flatql.planner.expression.Symbol;
import java.util.List;

/**
 * A recursive CTE: the anchor's rows, then the step's, run again on its own last rows until it
 * gives none. The step reads those rows through a {@link SuppliedRows} node on {@code lastRows}.
 *
 * @param distinct whether rows seen before are dropped (UNION rather than UNION ALL)
 */
public record Recursive(
    List<Symbol> outputs,
    PlanWithOutputs anchor,
    PlanWithOutputs step,
    SuppliedRows.Slot lastRows,
    boolean distinct)
    implements PlanNode {
  @Override
  public List<PlanNode> children() {
    return List.of(anchor.plan(), step.plan());
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Recursive(
        mapper.symbols(outputs),
        mapper.relation(anchor),
        mapper.relation(step),
        lastRows,
        distinct);
  }
}
