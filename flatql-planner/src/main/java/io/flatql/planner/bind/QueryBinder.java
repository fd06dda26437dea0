package io.flatql.planner.bind;

import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlQuery;
import java.util.List;

/** Binds a query: its WITH clause, its body, and its ORDER BY, LIMIT and OFFSET. */
final class QueryBinder {
  private QueryBinder() {}

  static BoundQuery bind(QueryBody body, Environment environment) {
    Limits limits = environment.binding().limits;
    return limits.queries.within(
        body.span(),
        () -> {
          SqlQuery query = SqlQuery.of(body);
          Environment inner = environment.with(query.with());
          BoundQuery rows = LimitBinder.bind(bindOrdered(query, inner), query, inner);
          return rows.withPlan(limits.checked(rows.plan()));
        });
  }

  private static OrderedQuery bindOrdered(SqlQuery query, Environment environment) {
    QueryBody body = query.body();
    if (body instanceof QueryBody.Select select) {
      return new SelectBinder(select, environment).bind(query.orderBy());
    }
    if (body instanceof QueryBody.SetOperation operation) {
      SetOperations operations = new SetOperations(environment);
      BoundQuery rows = operations.bind(operation);
      return new ResultOrderBinder(rows, operations.branches(), operation.byName(), environment)
          .bind(query.orderBy());
    }
    BoundQuery rows =
        body instanceof QueryBody.Values values
            ? ValuesBinder.bind(values, environment)
            : bind(body, environment);
    List<ResultOrderBinder.Branch> only = List.of(new ResultOrderBinder.Branch(body, rows.names()));
    return new ResultOrderBinder(rows, only, false, environment).bind(query.orderBy());
  }
}
