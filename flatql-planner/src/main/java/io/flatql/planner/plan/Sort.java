package io.flatql.planner.plan;

import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Orders rows. Under a {@link Limit} it runs as a top-N. */
public record Sort(PlanNode input, List<SortKey> order) implements PlanNode {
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
    return new Sort(mapper.child(input), mapper.order(order));
  }
}
