package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Trait;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ListType;
import java.util.List;
import java.util.Optional;

/** Binds calls of aggregate functions. */
final class AggregateBinder {

  private AggregateBinder() {}

  /**
   * Binds a call without OVER. It aggregates the rows of the innermost query whose columns it
   * reads, which need not be the one in which it is written.
   */
  static Expr bind(FunctionDefinition function, SqlExpression.Call call, ExpressionBinder place) {
    if (call.clauses().ignoreNulls()) {
      throw BindErrors.invalid("IGNORE NULLS needs a window function with OVER", call.span());
    }
    AggregateOwner reads = new AggregateOwner(place);
    ExpressionBinder inside = place.in(ClauseKind.AGGREGATE);
    AggregateCall bound = call(function, call, inside);
    for (SqlExpression condition : place.aggregateFilters()) {
      bound =
          bound.with(
              bound.distinct(),
              Exprs.and(inside.bindCondition(condition), bound.filter()),
              bound.order());
    }
    Optional<ExpressionBinder> outer = reads.outerOwner();
    if (outer.isPresent()) {
      return place.binding().limits.again(() -> bind(function, call, outer.get()));
    }
    if (!place.clause().followsGrouping()) {
      throw place.clause().refuses("An aggregate");
    }
    return place.block().grouping.aggregate(bound);
  }

  /** Binds a call of GROUPING, which belongs to a query in the same way. */
  static Expr grouping(SqlExpression.Call call, ExpressionBinder place) {
    AggregateOwner reads = new AggregateOwner(place);
    List<Expr> keys = place.bind(call.arguments());
    ExpressionBinder owner = reads.outerOwner().orElse(place);
    if (!owner.clause().followsGrouping()) {
      throw owner.clause().refuses("GROUPING");
    }
    return owner.block().grouping.mask(keys);
  }

  /** The function with its arguments, DISTINCT, FILTER and order. */
  static AggregateCall call(
      FunctionDefinition function, SqlExpression.Call call, ExpressionBinder inside) {
    String name = function.name();
    CallClauses clauses = call.clauses();
    boolean countsRows = function.builtIn() == BuiltIn.COUNT && takesBareStar(call);
    if (countsRows
        && call.arguments().get(0) instanceof SqlExpression.Star star
        && !star.qualifier().isEmpty()) {
      // As in DuckDB, count(t.*) counts every row. The table must exist all the same.
      var unused = new StarExpander(inside.block(), star).expand();
    }
    List<Expr> arguments = countsRows ? List.of() : inside.bind(call.arguments());
    if (clauses.over() == null) {
      clauses.orderBy().forEach(item -> OrderedQuery.refuseConstant(item.expression()));
    }
    List<SortKey> order = inside.bindOrder(Items.concat(clauses.orderBy(), clauses.withinGroup()));
    if (!clauses.withinGroup().isEmpty() && function.has(Trait.ORDERED_SET)) {
      if (order.size() != 1) {
        throw BindErrors.invalid(call.name() + " takes one sort key in WITHIN GROUP", call.span());
      }
      arguments = Items.concat(List.of(order.get(0).expr()), arguments);
    }
    Expr filter = clauses.filter() == null ? Literal.TRUE : inside.bindCondition(clauses.filter());
    return resolve(name, arguments, inside.binding().functions)
        .with(clauses.distinct(), filter, order);
  }

  private static AggregateCall resolve(String name, List<Expr> arguments, Functions functions) {
    try {
      return functions.aggregate(name, arguments);
    } catch (QueryException e) {
      if (e.code() == ErrorCode.TYPE_MISMATCH
          && arguments.size() == 1
          && arguments.get(0).type() instanceof ListType) {
        throw new QueryException(
            e.code(),
            name
                + " cannot take the LIST "
                + arguments.get(0)
                + ". Use UNNEST to make rows of it, or list_aggregate(%s, '%s') within each row"
                    .formatted(arguments.get(0), name),
            e);
      }
      throw e;
    }
  }

  private static boolean takesBareStar(SqlExpression.Call call) {
    return !call.clauses().distinct()
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof SqlExpression.Star star
        && star.exclude().isEmpty()
        && star.replace().isEmpty()
        && star.rename().isEmpty();
  }
}
