package io.flatql.planner.bind;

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
record Stage(
    PlanNode plan,
    Scope scope,
    List<SortKey> order,
    boolean isSorted,
    @Nullable List<String> names) {

  static Stage of(BoundFrom rows, List<SortKey> order) {
    return new Stage(rows.plan(), rows.scope(), order, false, null);
  }

  BoundFrom rows() {
    return new BoundFrom(plan, scope);
  }

  Stage withPlan(PlanNode newPlan) {
    return new Stage(newPlan, scope, order, false, names);
  }

  Stage withOrder(List<SortKey> newOrder) {
    return new Stage(plan, scope, newOrder, false, names);
  }

  Stage sorted() {
    return new Stage(plan, scope, order, true, names);
  }
}
