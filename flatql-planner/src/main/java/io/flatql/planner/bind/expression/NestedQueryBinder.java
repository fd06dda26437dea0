package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.syntax.QueryBody;

/** Binds a query that stands inside an expression, a FROM clause or another query. */
public interface NestedQueryBinder {
  /** The query's rows, and the keys by which they are sorted. */
  OrderedQuery bindSorted(QueryBody body, Environment environment);
}
