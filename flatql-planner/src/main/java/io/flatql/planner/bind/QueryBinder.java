package io.flatql.planner.bind;

import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlQuery;

/** Binds a query: its WITH clause, its body, and its ORDER BY, LIMIT and OFFSET. */
final class QueryBinder {
  private QueryBinder() {}

  static BoundQuery bind(QueryBody body, Environment environment) {
    return bindSorted(body, environment).rows();
  }

  /** The query's rows, and the keys by which they are sorted. */
  static OrderedQuery bindSorted(QueryBody body, Environment environment) {
    Limits limits = environment.binding().limits;
    return limits.queries.within(
        body.span(),
        () -> {
          SqlQuery query = SqlQuery.of(body);
          Environment inner = environment.with(query.with());
          OrderedQuery unsorted = bindBody(query, inner);
          BoundQuery rows = LimitBinder.bind(unsorted, query, inner);
          return new OrderedQuery(rows.withPlan(limits.checked(rows.plan())), unsorted.order());
        });
  }

  private static OrderedQuery bindBody(SqlQuery query, Environment environment) {
    QueryBody body = query.body();
    if (body instanceof QueryBody.Select select) {
      return new SelectBinder(select, environment).bind(query.orderBy());
    }
    if (body instanceof Chain chain && query.orderBy().isEmpty()) {
      return ChainBinder.bind(chain, environment);
    }
    SetOperations.Combined rows;
    if (body instanceof QueryBody.SetOperation operation) {
      rows = new SetOperations(environment).bind(operation);
    } else if (body instanceof QueryBody.Values values) {
      rows = SetOperations.Combined.of(body, ValuesBinder.bind(values, environment));
    } else {
      rows = SetOperations.Combined.of(body, bind(body, environment));
    }
    return new ResultOrderBinder(rows, environment).bind(query.orderBy());
  }
}
