package io.flatql.planner.optimize;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Computes each volatile call once per row, in a projection of its own. No rule inlines such a
 * projection, so later rules and sources see only a column, which they may copy and move.
 *
 * <pre>
 * Filter(random() BETWEEN a AND b, t)   becomes   Filter(r BETWEEN a AND b, Project[r = random()](t))
 * Join INNER on c(random())             becomes   Filter(c(r), Project[r = random()](Join))
 * </pre>
 */
final class IsolateVolatileCalls {
  private IsolateVolatileCalls() {}

  static PlanNode apply(PlanNode plan) {
    return isolate(plan.mapChildren(IsolateVolatileCalls::apply));
  }

  private static PlanNode isolate(PlanNode plan) {
    if (plan.children().isEmpty()) {
      return plan;
    }
    Map<Expr, Symbol> columns = new LinkedHashMap<>();
    plan.expressions().forEach(expr -> collect(expr, columns));
    if (columns.isEmpty()) {
      return plan;
    }
    if (plan instanceof LogicalJoin join && join.kind() == JoinKind.INNER) {
      return isolate(new Filter(LogicalJoin.cross(join.left(), join.right()), join.condition()));
    }
    if (plan.children().size() > 1) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED,
          columns.keySet().iterator().next()
              + " can stand in the condition of an inner join only. Select it in a subquery");
    }
    Map<Symbol, Expr> calls = new LinkedHashMap<>();
    columns.forEach((call, column) -> calls.put(column, call));
    return plan.mapExpressions(expr -> Exprs.replace(expr, columns))
        .mapChildren(input -> Project.extending(input, calls));
  }

  private static void collect(Expr expr, Map<Expr, Symbol> columns) {
    if (expr instanceof Call call && call.has(Trait.VOLATILE)) {
      columns.computeIfAbsent(call, absent -> new Symbol(call.toString(), call.type()));
    } else {
      expr.children().forEach(child -> collect(child, columns));
    }
  }
}
