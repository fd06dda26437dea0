package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.TableScanner;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Unnest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The table whose first rows give the first rows of a plan over joins.
 *
 * @param order the leading terms of the plan's order that the table's source can sort by, as it
 *     reads them
 * @param isGrouped whether an aggregate stands above the joins, of whose keys those terms are
 */
record DrivingTable(Scan table, List<SortKey> order, boolean isGrouped) {
  /** The table that the order starts with or, with no order, each table that keeps its rows. */
  static List<DrivingTable> candidates(PlanNode plan, List<SortKey> order, Planning planning) {
    List<DrivingTable> found = new ArrayList<>();
    for (JoinPath path : JoinPath.throughGroups(plan)) {
      if (path.nullable() || !TableScanner.anyUsesKeys(path.node())) {
        continue;
      }
      // The source itself finds the first groups of a single table.
      if (path.isGrouped()
          && (order.isEmpty()
              || path.above().stream()
                  .noneMatch(step -> step.children().size() > 1 || step instanceof Unnest))) {
        continue;
      }
      List<Symbol> columns = path.node().outputs();
      List<SortKey> terms =
          order.stream()
              .map(key -> key.map(term -> belowGroups(term, path)))
              .takeWhile(key -> Exprs.readsOnly(key.expr(), columns))
              .toList();
      while (!terms.isEmpty() && !Offers.sorts(path.scan(), terms, planning)) {
        terms = terms.subList(0, terms.size() - 1);
      }
      if (order.isEmpty() || !terms.isEmpty()) {
        found.add(new DrivingTable(path.scan().scan(), terms, path.isGrouped()));
      }
    }
    return found;
  }

  /** The way to the table; empty once a filter has shown that the plan has no rows. */
  Optional<JoinPath> pathIn(PlanNode plan) {
    return JoinPath.throughGroups(plan).stream()
        .filter(path -> path.scan().scan().equals(table))
        .findFirst();
  }

  /** A term above the aggregate, with the columns that it groups by in place of their keys. */
  private static Expr belowGroups(Expr term, JoinPath path) {
    Expr below = term;
    for (PlanNode step : path.isGrouped() ? path.above() : List.<PlanNode>of()) {
      if (step instanceof Project project) {
        below = Exprs.replace(below, project.assignments());
      } else if (step instanceof Aggregate aggregate) {
        Map<Symbol, Expr> columns = new HashMap<>(aggregate.keys());
        columns.values().removeIf(key -> !(key instanceof Symbol));
        return Exprs.replace(below, columns);
      }
    }
    return below;
  }
}
