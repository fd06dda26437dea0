package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/**
 * One use of a subplan that is computed once, such as a CTE. It is a leaf: the optimiser inlines a
 * definition that is used once or is correlated, and rewrites any other on its own.
 *
 * @param outputs this use's own symbols for the definition's columns
 */
public record Shared(Definition definition, List<Symbol> outputs) implements PlanNode {
  /** The subplan behind all uses. It equals only itself. */
  public static final class Definition {
    private final String name;
    private final PlanWithOutputs relation;

    public Definition(String name, PlanWithOutputs relation) {
      this.name = name;
      this.relation = relation;
    }

    public String name() {
      return name;
    }

    public PlanWithOutputs relation() {
      return relation;
    }

    /** A new use, with fresh symbols. */
    public Shared use() {
      return new Shared(this, Items.map(relation.columns(), Symbol::fresh));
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
    return new Shared(definition, mapper.symbols(outputs));
  }
}
