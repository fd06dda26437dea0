package io.flatql.planner.bind.scope;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.constant.NumberLiterals;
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
public record OrderedQuery(BoundQuery rows, List<SortKey> order) {

  /** A sort key, by the position of its value. */
  public record Key(int position, OrderItem item) {
    public SortKey on(List<? extends Expr> values) {
      return new SortKey(values.get(position), item.descending(), item.nullsFirst());
    }
  }

  /** The keys of an ORDER BY over {@code width} columns, with {@code ALL} spelled out. */
  public static List<Key> keys(
      List<OrderItem> items, int width, Function<SqlExpression, List<Integer>> positions) {
    List<Key> keys = new ArrayList<>();
    for (OrderItem item : items) {
      refuseConstant(item.expression());
      if (item.expression() instanceof SqlExpression.Star star
          && star.equals(SqlExpression.Star.of(star.span()))) {
        IntStream.range(0, width).forEach(position -> keys.add(new Key(position, item)));
      } else {
        positions.apply(item.expression()).forEach(position -> keys.add(new Key(position, item)));
      }
    }
    return keys;
  }

  /**
   * Refuses a key that looks like a column's name or position, but would leave the rows unsorted.
   */
  public static void refuseConstant(SqlExpression key) {
    if (BindContext.isParameter(key)) {
      throw BindErrors.invalid(
          "ORDER BY a parameter sorts nothing, since a value cannot name a column. Write the name in the statement, quoted with FlatQL.quote",
          key.span());
    }
    if (key instanceof SqlExpression.StringLiteral text) {
      throw BindErrors.invalid(
          "ORDER BY the text '%s' sorts nothing. For a column, write \"%<s\""
              .formatted(text.value()),
          key.span());
    }
    if (key instanceof SqlExpression.NumberLiteral number
        && !NumberLiterals.parse(number.text()).type().isInteger()) {
      throw BindErrors.invalid(
          "ORDER BY " + number.text() + " sorts nothing. A column's position is a whole number",
          key.span());
    }
  }

  public PlanNode sorted(PlanNode plan) {
    return order.isEmpty() ? plan : new Sort(plan, order);
  }
}
