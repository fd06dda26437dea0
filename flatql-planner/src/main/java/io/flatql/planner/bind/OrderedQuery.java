package io.flatql.planner.bind;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Rows, and the keys of their ORDER BY. */
record OrderedQuery(BoundQuery rows, List<SortKey> order) {

  /** A sort key, by the position of its value. */
  record Key(int position, OrderItem item) {
    SortKey on(List<? extends Expr> values) {
      return new SortKey(values.get(position), item.descending(), item.nullsFirst());
    }
  }

  /** The keys of an ORDER BY over {@code width} columns, with {@code ALL} spelled out. */
  static List<Key> keys(
      List<OrderItem> items, int width, Function<SqlExpression, List<Integer>> positions) {
    List<Key> keys = new ArrayList<>();
    for (OrderItem item : items) {
      if (item.expression() instanceof SqlExpression.Star star
          && star.equals(SqlExpression.Star.of(star.span()))) {
        IntStream.range(0, width).forEach(position -> keys.add(new Key(position, item)));
      } else {
        positions.apply(item.expression()).forEach(position -> keys.add(new Key(position, item)));
      }
    }
    return keys;
  }

  PlanNode sorted(PlanNode plan) {
    return order.isEmpty() ? plan : new Sort(plan, order);
  }
}
