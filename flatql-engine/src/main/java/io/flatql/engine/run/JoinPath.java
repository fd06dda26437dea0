package io.flatql.engine.run;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.InputRole;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The way down to a table through nodes that treat each of its rows on its own, so that the plan
 * over some of its rows gives just the results of those rows.
 *
 * @param node the filtered scan as it stands in the plan
 * @param above the nodes on the way, from the top
 * @param nullable whether a join on the way may put NULLs in place of the table's row
 */
record JoinPath(PlanNode node, FilteredScan scan, List<PlanNode> above, boolean nullable) {
  static List<JoinPath> in(PlanNode plan) {
    List<JoinPath> paths = new ArrayList<>();
    collect(plan, List.of(), false, paths);
    return paths;
  }

  /** The columns of the table that the nodes on the way, or the given expressions, read. */
  List<Symbol> columnsRead(Collection<? extends Expr> others) {
    Set<Symbol> read = Exprs.symbols(others);
    above.forEach(step -> read.addAll(Plans.symbolsRead(step)));
    return node.outputs().stream().filter(read::contains).toList();
  }

  /** The plan with something else in the table's place. */
  PlanNode replacedBy(PlanNode replacement) {
    return above.isEmpty() ? replacement : Plans.replace(above.get(0), node, replacement);
  }

  private static void collect(
      PlanNode plan, List<PlanNode> above, boolean nullable, List<JoinPath> paths) {
    Optional<FilteredScan> scan = FilteredScan.of(plan);
    if (scan.isPresent()) {
      paths.add(new JoinPath(plan, scan.get(), above, nullable));
      return;
    }
    List<PlanNode> way = Items.concat(above, List.of(plan));
    for (int child = 0; child < plan.children().size(); child++) {
      InputRole role = InputRole.of(plan, child);
      if (role != InputRole.WHOLE) {
        collect(plan.children().get(child), way, nullable || role == InputRole.NULL_PADDED, paths);
      }
    }
  }
}
