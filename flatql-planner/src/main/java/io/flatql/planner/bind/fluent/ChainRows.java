package io.flatql.planner.bind.fluent;

import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows after some steps of a chain. They are sorted only when a limit or the end needs it.
 *
 * @param order the order that they are meant to have
 * @param isSorted whether the plan already gives them in that order
 * @param names the columns' names if a select list gave them, where they need not differ
 */
record ChainRows(
    PlanNode plan,
    Scope scope,
    List<SortKey> order,
    boolean isSorted,
    @Nullable List<String> names) {

  static ChainRows of(BoundFrom rows, List<SortKey> order) {
    return new ChainRows(rows.plan(), rows.scope(), order, false, null);
  }

  BoundFrom rows() {
    return new BoundFrom(plan, scope);
  }

  ChainRows withPlan(PlanNode newPlan) {
    return new ChainRows(newPlan, scope, order, false, names);
  }

  ChainRows withOrder(List<SortKey> newOrder) {
    return new ChainRows(plan, scope, newOrder, false, names);
  }

  ChainRows sorted() {
    return new ChainRows(plan, scope, order, true, names);
  }
}
