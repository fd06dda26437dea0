package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Rows written out, each cell of its column's type. */
public record Values(List<Symbol> outputs, List<List<Expr>> rows) implements PlanNode {
  /** What a SELECT without FROM reads. */
  public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));

  public static Values empty(List<Symbol> outputs) {
    return new Values(outputs, List.of());
  }

  @Override
  public List<PlanNode> children() {
    return List.of();
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Values(
        mapper.symbols(outputs), Items.map(rows, row -> Items.map(row, mapper::expr)));
  }
}
