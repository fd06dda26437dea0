package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the first rows of a subquery that is sorted by the value that it bounds, without pairing
 * each outer value with all the rows that pass.
 *
 * <pre>
 * r.k = l.k AND r.t &lt; l.t ORDER BY r.t DESC LIMIT 3   is an ASOF join with the nearest 3 rows
 * r.k = l.k AND r.t &lt; l.t ORDER BY r.t LIMIT 3        is a join with the first 3 rows of each key
 * r.k = l.k AND r.t &lt; l.t ORDER BY r.x LIMIT 3        stays: any row that passes may be first
 * </pre>
 */
final class BoundedTopN {
  private BoundedTopN() {}

  static Optional<DecorrelatedRows> of(Limit limit, Domain domain, Functions functions) {
    if (limit.end() == Limit.ALL || limit.count() == 0) {
      return Optional.empty();
    }
    if (!(limit.input() instanceof Sort sort)) {
      // Without an order any rows will do, so the nearest are taken.
      return BoundedRows.of(limit.input(), domain.columns()).stream()
          .findFirst()
          .map(rows -> nearest(limit, List.of(rows.nearestFirst()), rows, domain, functions));
    }
    if (!sort.expressions().stream()
            .allMatch(key -> Exprs.readsOnly(key, sort.outputs()) && !Exprs.isVolatile(key))
        || !sort.expressions().stream().skip(1).allMatch(Fallibility::cannotFail)) {
      return Optional.empty();
    }
    SortKey first = sort.order().get(0);
    for (BoundedRows bounded : BoundedRows.of(sort.input(), domain.columns())) {
      if (!risesWith(bounded.bound().right(), first.expr())) {
        continue;
      }
      if (first.descending() == bounded.nearestFirst().descending()) {
        return Optional.of(nearest(limit, sort.order(), bounded, domain, functions));
      }
      Optional<List<Expr>> keys = bounded.keys(domain.columns());
      if (keys.isPresent()) {
        return Optional.of(farthest(limit, sort.order(), bounded, keys.get(), domain, functions));
      }
    }
    return Optional.empty();
  }

  private static DecorrelatedRows nearest(
      Limit limit, List<SortKey> order, BoundedRows bounded, Domain domain, Functions functions) {
    DecorrelatedRows values = domain.values();
    Map<Symbol, Expr> local = Plans.zip(domain.columns(), values.values());
    boolean isCast = !bounded.bound().right().equals(order.get(0).expr());
    PlanNode joined =
        new AsofJoin(
            JoinKind.INNER,
            values.plan(),
            bounded.rows(),
            (Comparison) Exprs.replace(bounded.bound(), local),
            Exprs.replace(bounded.rest(), local),
            limit.end(),
            order.subList(isCast ? 0 : 1, order.size()));
    return values.withPlan(
        limit.offset() == 0
            ? joined
            : perPartition(limit, joined, List.copyOf(values.values()), order, functions));
  }

  /** The rows that pass are the first of their key, so the limit can come before the bound. */
  private static DecorrelatedRows farthest(
      Limit limit,
      List<SortKey> order,
      BoundedRows bounded,
      List<Expr> keys,
      Domain domain,
      Functions functions) {
    DecorrelatedRows values = domain.values();
    PlanNode comparable = new Filter(bounded.rows(), new Not(new IsNull(order.get(0).expr())));
    return values.withPlan(
        new LogicalJoin(
            JoinKind.INNER,
            values.plan(),
            perPartition(limit, comparable, keys, order, functions),
            Exprs.replace(
                Exprs.and(bounded.rest(), bounded.bound()),
                Plans.zip(domain.columns(), values.values()))));
  }

  /** The limit's count and offset, applied to each partition of the rows. */
  static PlanNode perPartition(
      Limit limit, PlanNode rows, List<Expr> partition, List<SortKey> order, Functions functions) {
    Symbol position = new Symbol("row_number", ScalarType.BIGINT);
    WindowCall numbering =
        new WindowCall(functions.aggregate(BuiltIn.ROW_NUMBER, List.of()), Frame.DEFAULT, false);
    return new Filter(
        new Window(rows, partition, order, Map.of(position, numbering)),
        Exprs.and(
            new Comparison(Comparison.Operator.GREATER, position, Literal.of(limit.offset())),
            new Comparison(Comparison.Operator.LESS_OR_EQUAL, position, Literal.of(limit.end()))));
  }

  private static boolean risesWith(Expr value, Expr key) {
    return value.equals(key)
        || (value instanceof Cast cast
            && cast.operand().equals(key)
            && (Fallibility.isWidening(cast)
                || (cast.type().isTimestamp()
                    && (key.type().isTimestamp() || key.type() == ScalarType.DATE))));
  }
}
