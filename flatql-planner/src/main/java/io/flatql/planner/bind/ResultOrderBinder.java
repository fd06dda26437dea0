package io.flatql.planner.bind;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Binds the ORDER BY of a set operation, a VALUES list or a query in parentheses. */
final class ResultOrderBinder {
  private final BoundQuery rows;
  private final QueryBody body;
  private final Block block;
  private final List<Expr> values;

  ResultOrderBinder(BoundQuery rows, QueryBody body, Environment environment) {
    this.rows = rows;
    this.body = body;
    this.block =
        new Block(environment, Scope.of(FromTable.of("", rows, environment.binding().lineage)));
    this.values = new ArrayList<>(rows.columns());
  }

  OrderedQuery bind(List<OrderItem> items) {
    Pipeline pipeline = new Pipeline(block, rows.plan());
    List<SortKey> order =
        Exprs.map(
            OrderedQuery.keys(items, values.size(), this::position),
            key -> key.on(values).map(pipeline::ready));
    return new OrderedQuery(rows.withPlan(pipeline.plan()), order);
  }

  private int position(SqlExpression key) {
    int index =
        SelectList.bareName(key)
            .map(name -> Spelling.indexOf(rows.names(), name))
            .orElseGet(() -> SelectList.ordinal(key, rows.columns().size()));
    if (index < 0) {
      index = positionInBranches(key);
    }
    if (index >= 0) {
      return index;
    }
    values.add(block.in(Clause.RESULT_ORDER).bind(key));
    return values.size() - 1;
  }

  /** The position of the select item, in any branch, that the key repeats or names; or -1. */
  private int positionInBranches(SqlExpression key) {
    Deque<QueryBody> branches = new ArrayDeque<>(List.of(body));
    boolean byName = false;
    while (!branches.isEmpty()) {
      QueryBody branch = branches.pop();
      if (branch instanceof QueryBody.SetOperation operation) {
        byName |= operation.byName();
        branches.push(operation.right());
        branches.push(operation.left());
      } else if (branch instanceof SqlQuery query) {
        branches.push(query.body());
      } else if (branch instanceof QueryBody.Select select) {
        int index = positionIn(select.items(), key, byName);
        if (index >= 0) {
          return index;
        }
      }
    }
    return key instanceof SqlExpression.Name name && name.parts().size() == 2
        ? Spelling.indexOf(rows.names(), name.parts().get(1).text())
        : -1;
  }

  private int positionIn(List<SelectItem> items, SqlExpression key, boolean byName) {
    String spelling = ColumnNames.of(key);
    Predicate<String> isKey =
        key instanceof SqlExpression.Name ? spelling::equalsIgnoreCase : spelling::equals;
    for (int i = 0; i < items.size(); i++) {
      SqlExpression expression = items.get(i).expression();
      if (expression instanceof SqlExpression.Star) {
        break;
      }
      String name = nameOf(items.get(i));
      if (isKey.test(name) || isKey.test(ColumnNames.of(expression))) {
        return byName ? Spelling.indexOf(rows.names(), name) : i;
      }
    }
    return -1;
  }

  private static String nameOf(SelectItem item) {
    if (item.alias() != null) {
      return item.alias().text();
    }
    return item.expression() instanceof SqlExpression.Name name
        ? name.parts().get(name.parts().size() - 1).text()
        : ColumnNames.of(item.expression());
  }
}
