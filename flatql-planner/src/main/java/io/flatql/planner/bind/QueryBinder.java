package io.flatql.planner.bind;

import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlQuery;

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
    BoundQuery rows;
    if (body instanceof QueryBody.SetOperation operation) {
      rows = new SetOperations(environment).bind(operation);
    } else if (body instanceof QueryBody.Values values) {
      rows = ValuesBinder.bind(values, environment);
    } else {
      rows = bind(body, environment);
    }
    return new ResultOrderBinder(rows, body, environment).bind(query.orderBy());
  }
}
