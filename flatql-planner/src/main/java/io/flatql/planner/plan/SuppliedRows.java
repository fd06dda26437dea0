package io.flatql.planner.plan;

import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Rows that the engine puts in a slot while running: a recursion's last round, or rows in hand. */
public record SuppliedRows(Slot slot, List<Symbol> outputs) implements PlanNode {
  /** Names a set of rows. It equals only itself. */
  public static final class Slot {
    private final String name;

    public Slot(String name) {
      this.name = name;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  @Override
  public List<PlanNode> children() {
    return List.of();
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new SuppliedRows(slot, mapper.symbols(outputs));
  }
}
