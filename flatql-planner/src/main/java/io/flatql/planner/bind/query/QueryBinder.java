package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.NestedQueryBinder;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.Pivot;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.Unpivot;
import java.util.function.BiFunction;

/** Binds a query: its WITH clause, its body, and its ORDER BY, LIMIT and OFFSET. */
public final class QueryBinder implements NestedQueryBinder {
  private final BiFunction<Chain, Environment, OrderedQuery> chains;

  /** A binder that leaves the calls of the fluent API to {@code chains}. */
  public QueryBinder(BiFunction<Chain, Environment, OrderedQuery> chains) {
    this.chains = chains;
  }

  @Override
  public OrderedQuery bindSorted(QueryBody body, Environment environment) {
    StatementLimits limits = environment.binding().limits;
    return limits.queries.within(
        body.span(),
        () -> {
          SqlQuery query = SqlQuery.of(body);
          Environment inner = CommonTableBinder.declare(query.with(), environment);
          OrderedQuery unsorted = bindBody(query, inner);
          BoundQuery rows = LimitBinder.bind(unsorted, query, inner);
          return new OrderedQuery(rows.withPlan(limits.checked(rows.plan())), unsorted.order());
        });
  }

  private OrderedQuery bindBody(SqlQuery query, Environment environment) {
    QueryBody body = query.body();
    if (body instanceof QueryBody.Select select) {
      return new SelectBinder(select, environment).bind(query.orderBy());
    }
    if (body instanceof Chain chain && query.orderBy().isEmpty()) {
      return chains.apply(chain, environment);
    }
    SetOperations.Combined rows;
    if (body instanceof QueryBody.SetOperation operation) {
      rows = new SetOperations(environment).bind(operation);
    } else if (body instanceof Pivot pivot) {
      rows = SetOperations.Combined.of(body, new PivotBinder(pivot, environment).bind());
    } else if (body instanceof Unpivot unpivot) {
      rows = SetOperations.Combined.of(body, new UnpivotBinder(unpivot, environment).bind());
    } else if (body instanceof QueryBody.Values values) {
      rows = SetOperations.Combined.of(body, ValuesBinder.bind(values, environment));
    } else {
      rows = SetOperations.Combined.of(body, environment.bind(body));
    }
    return new ResultOrderBinder(rows, environment).bind(query.orderBy());
  }
}
