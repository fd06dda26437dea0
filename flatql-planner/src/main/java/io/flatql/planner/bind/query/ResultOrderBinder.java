package io.flatql.planner.bind.query;

import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.expression.ResultNames;
import io.flatql.planner.bind.expression.SelectList;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.FromTable;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Binds the ORDER BY of a set operation, a VALUES list or a query in parentheses. A key may name or
 * repeat a select item of any branch.
 */
final class ResultOrderBinder {
  private final BoundQuery rows;
  private final List<SetOperations.Branch> branches;
  private final QueryBlock block;
  private final List<Expr> values;

  ResultOrderBinder(SetOperations.Combined combined, Environment environment) {
    this.rows = combined.rows();
    this.branches = combined.branches();
    this.block =
        new QueryBlock(
            environment, Scope.of(FromTable.of("", rows, environment.binding().lineage)));
    this.values = new ArrayList<>(rows.columns());
  }

  OrderedQuery bind(List<OrderItem> items) {
    PlanBuilder pipeline = block.pipeline(rows.plan());
    List<SortKey> order =
        Items.map(
            OrderedQuery.keys(items, values.size(), key -> List.of(position(key))),
            key -> key.on(values).map(pipeline::ready));
    return new OrderedQuery(rows.withPlan(pipeline.plan()), order);
  }

  private int position(SqlExpression key) {
    int index =
        key instanceof SqlExpression.Name name
            ? Identifiers.indexOf(rows.names(), Identifiers.dotted(name.parts()))
            : SelectList.ordinal(key, rows.columns().size());
    for (int i = 0; index < 0 && i < branches.size(); i++) {
      int inBranch = positionIn(branches.get(i), key);
      index = inBranch < 0 ? -1 : branches.get(i).positions().get(inBranch);
    }
    if (index >= 0) {
      return index;
    }
    values.add(block.in(ClauseKind.RESULT_ORDER).bind(key));
    return values.size() - 1;
  }

  private static int positionIn(SetOperations.Branch branch, SqlExpression key) {
    List<String> spellings =
        SqlQuery.of(branch.body()).body() instanceof QueryBody.Select select
            ? select.items().stream()
                .map(SelectItem::expression)
                .takeWhile(item -> !(item instanceof SqlExpression.Star))
                .limit(branch.names().size())
                .map(ResultNames::of)
                .toList()
            : List.of();
    if (!(key instanceof SqlExpression.Name name)) {
      return spellings.indexOf(ResultNames.of(key));
    }
    List<Identifier> parts = name.parts();
    String path = Identifiers.dotted(parts);
    return IntStream.of(
            Identifiers.indexOf(branch.names(), path),
            Identifiers.indexOf(spellings, path),
            Identifiers.indexOf(branch.names(), Identifiers.dotted(parts.subList(1, parts.size()))))
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
  }
}
