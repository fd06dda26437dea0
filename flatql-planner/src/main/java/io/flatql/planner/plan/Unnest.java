package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each row once per element of its longest list, padding shorter lists with NULL. A row
 * whose lists are all NULL or empty is dropped.
 *
 * @param ordinal the element's BIGINT position, from 1
 */
public record Unnest(PlanNode input, Map<Symbol, Expr> lists, @Nullable Symbol ordinal)
    implements PlanNode {
  @Override
  public List<Symbol> outputs() {
    List<Symbol> outputs = Items.concat(input.outputs(), lists.keySet());
    return ordinal == null ? outputs : Items.concat(outputs, List.of(ordinal));
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Unnest(
        mapper.child(input), mapper.definitions(lists, mapper::expr), mapper.optional(ordinal));
  }
}
