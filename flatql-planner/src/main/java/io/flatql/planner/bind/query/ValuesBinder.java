package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Values;
import io.flatql.planner.syntax.QueryBody;
import java.util.List;
import java.util.stream.IntStream;

/** Binds a VALUES list. */
final class ValuesBinder {
  private ValuesBinder() {}

  static BoundQuery bind(QueryBody.Values values, Environment environment) {
    QueryBlock block = new QueryBlock(environment, Scope.EMPTY);
    List<List<Expr>> rows = unified(Items.map(values.rows(), block.in(ClauseKind.VALUES)::bind));
    List<String> names = IntStream.range(0, rows.get(0).size()).mapToObj(i -> "col" + i).toList();
    List<Symbol> columns = BoundQuery.symbols(names, Items.map(rows.get(0), Expr::type));
    if (rows.stream().allMatch(row -> row.stream().allMatch(Exprs::isConstant))) {
      return new BoundQuery(new Values(columns, rows), columns, names);
    }
    List<PlanWithOutputs> branches = Items.map(rows, row -> computed(row, names, block).relation());
    return branches.size() == 1
        ? new BoundQuery(branches.get(0), names)
        : new BoundQuery(new Union(columns, branches), columns, names);
  }

  /** A row that may read subqueries or an outer query's columns. */
  private static BoundQuery computed(List<Expr> row, List<String> names, QueryBlock block) {
    PlanBuilder pipeline = block.pipeline(Values.ONE_ROW);
    List<Expr> cells = Items.map(row, pipeline::ready);
    return BoundQuery.project(pipeline.plan(), cells, names);
  }

  private static List<List<Expr>> unified(List<List<Expr>> rows) {
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw BindErrors.invalid("All rows of VALUES must have the same length", Span.NONE);
    }
    List<List<Expr>> columns =
        IntStream.range(0, width)
            .mapToObj(i -> Coercions.unify(Items.map(rows, row -> row.get(i))))
            .toList();
    return IntStream.range(0, rows.size())
        .mapToObj(i -> Items.<List<Expr>, Expr>map(columns, column -> column.get(i)))
        .toList();
  }
}
