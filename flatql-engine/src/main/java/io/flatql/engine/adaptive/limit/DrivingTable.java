package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.TableScanner;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The table whose first rows give the first rows of a plan over joins.
 *
 * @param order the leading terms of the plan's order that the table's source can sort by
 */
record DrivingTable(Scan table, List<SortKey> order) {
  /** The table that the order starts with or, with no order, each table that keeps its rows. */
  static List<DrivingTable> candidates(PlanNode plan, List<SortKey> order, Planning planning) {
    List<DrivingTable> found = new ArrayList<>();
    for (JoinPath path : JoinPath.in(plan)) {
      if (path.nullable() || !TableScanner.anyUsesKeys(path.node())) {
        continue;
      }
      List<Symbol> columns = path.node().outputs();
      List<SortKey> terms =
          order.stream().takeWhile(key -> Exprs.readsOnly(key.expr(), columns)).toList();
      while (!terms.isEmpty() && !Offers.sorts(path.scan(), terms, planning)) {
        terms = terms.subList(0, terms.size() - 1);
      }
      if (order.isEmpty() || !terms.isEmpty()) {
        found.add(new DrivingTable(path.scan().scan(), terms));
      }
    }
    return found;
  }

  /** The way to the table; empty once a filter has shown that the plan has no rows. */
  Optional<JoinPath> pathIn(PlanNode plan) {
    return JoinPath.in(plan).stream().filter(path -> path.scan().scan().equals(table)).findFirst();
  }
}
