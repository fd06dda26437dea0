package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Shared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The distinct values of the outer columns that a subquery reads. */
final class Domain {
  private final PlanNode outer;
  private final List<Symbol> columns;
  private Shared.@Nullable Definition sharedOuter;

  Domain(PlanNode outer, List<Symbol> columns) {
    this.outer = outer;
    this.columns = columns;
  }

  List<Symbol> columns() {
    return columns;
  }

  /** One row per value. */
  DecorrelatedRows values() {
    List<Symbol> outputs = outer.outputs();
    if (sharedOuter == null) {
      sharedOuter = new Shared.Definition("the outer query", new PlanWithOutputs(outer, outputs));
    }
    Shared use = sharedOuter.use();
    List<Symbol> values = Items.map(columns, column -> use.outputs().get(outputs.indexOf(column)));
    return new DecorrelatedRows(Aggregate.distinct(use, values), values);
  }

  /** The outer rows, computed once if {@link #values} has needed them too. */
  PlanNode outerRows() {
    return sharedOuter == null ? outer : new Shared(sharedOuter, outer.outputs());
  }
}
