package io.flatql.engine.statement;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;

/** A plan as indented text, one node a line. */
final class PlanPrinter {
  private PlanPrinter() {}

  static String print(PlanNode plan) {
    StringBuilder text = new StringBuilder();
    print(plan, 0, text);
    for (Shared.Definition definition : Plans.definitions(plan)) {
      text.append(definition).append(", computed once\n");
      print(definition.relation().plan(), 1, text);
    }
    return text.toString();
  }

  private static void print(PlanNode plan, int depth, StringBuilder text) {
    text.append("  ".repeat(depth)).append(describe(plan)).append('\n');
    plan.children().forEach(child -> print(child, depth + 1, text));
  }

  private static String describe(PlanNode plan) {
    if (plan instanceof Scan scan) {
      String alias = scan.alias().equals(scan.table().name()) ? "" : " " + scan.alias();
      return "Scan " + scan.table().name() + alias + " " + scan.outputs();
    } else if (plan instanceof Values values) {
      return "Values, rows: " + values.rows().size();
    } else if (plan instanceof Filter filter) {
      return "Filter " + filter.condition();
    } else if (plan instanceof Project project) {
      return "Project " + project.assignments().values();
    } else if (plan instanceof LogicalJoin join) {
      return "Join " + join.kind() + on(join.condition());
    } else if (plan instanceof AsofJoin join) {
      return "AsofJoin " + join.kind() + " nearest " + join.match() + on(join.condition());
    } else if (plan instanceof Aggregate aggregate) {
      return "Aggregate " + aggregate.calls().values() + " by " + aggregate.keys().values();
    } else if (plan instanceof Window window) {
      return "Window "
          + window.calls().values()
          + " by "
          + window.partition()
          + " order "
          + window.order();
    } else if (plan instanceof Sort sort) {
      return "Sort " + sort.order();
    } else if (plan instanceof Limit limit) {
      return "Limit "
          + (limit.count() == Limit.ALL ? "all" : limit.count())
          + (limit.offset() > 0 ? " offset " + limit.offset() : "");
    } else if (plan instanceof Unnest unnest) {
      return "Unnest " + unnest.lists().values();
    } else if (plan instanceof Shared shared) {
      return "Rows of " + shared.definition();
    } else if (plan instanceof SuppliedRows supplied) {
      return "Last rows of " + supplied.slot();
    }
    return plan.getClass().getSimpleName();
  }

  private static String on(Expr condition) {
    return condition.equals(Literal.TRUE) ? "" : " on " + condition;
  }
}
