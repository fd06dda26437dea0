package io.flatql.planner.optimize;

import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import java.util.Set;

/**
 * Asks a table only for its distinct keys when a join only tests them for a match.
 *
 * <pre>
 * SEMI[l.k = r.k](l, r)                 becomes   SEMI[l.k = r.k](l, Aggregate[r.k](r))
 * SEMI[l.k = r.k AND l.x < r.x](l, r)   stays: few (k, x) would be alike
 * </pre>
 */
final class DistinctSemiJoinKeys {
  private DistinctSemiJoinKeys() {}

  static PlanNode apply(PlanNode original) {
    PlanNode plan = original.mapChildren(DistinctSemiJoinKeys::apply);
    if (!(plan instanceof LogicalJoin join)
        || join.kind().outputsRight()
        || FilteredScan.of(join.right()).isEmpty()) {
      return plan;
    }
    Set<Symbol> read = Exprs.symbols(join.condition());
    read.retainAll(join.right().outputs());
    if (read.isEmpty()) {
      return join.with(join.left(), new Limit(join.right(), 1, 0), join.condition());
    }
    return read.size() == 1
        ? join.with(
            join.left(), Aggregate.distinct(join.right(), List.copyOf(read)), join.condition())
        : join;
  }
}
