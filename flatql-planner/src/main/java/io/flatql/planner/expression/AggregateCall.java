package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * An aggregate or window function under its canonical name. COUNT(*) is {@code count} with no
 * arguments.
 *
 * @param filter the FILTER clause, or TRUE
 */
public record AggregateCall(
    String name,
    List<Expr> arguments,
    SqlType type,
    boolean distinct,
    Expr filter,
    List<SortKey> order) {

  private static final Set<String> BY_ARRIVAL =
      Set.of("first", "last", "any_value", "list", "string_agg", "mode", "arg_min", "arg_max");

  public AggregateCall(String name, List<Expr> arguments, SqlType type) {
    this(name, arguments, type, false, Literal.TRUE, List.of());
  }

  public AggregateCall with(boolean isDistinct, Expr newFilter, List<SortKey> newOrder) {
    return new AggregateCall(name, arguments, type, isDistinct, newFilter, newOrder);
  }

  /** Whether the call has no DISTINCT, FILTER or ORDER BY. */
  public boolean isPlain() {
    return !distinct && filter.equals(Literal.TRUE) && order.isEmpty();
  }

  /** Whether the order in which the rows come, or that of their ties, can change the result. */
  public boolean followsRowOrder() {
    return BY_ARRIVAL.contains(name);
  }

  /** Every expression that the call reads. */
  public List<Expr> inputs() {
    List<Expr> inputs = new ArrayList<>(arguments);
    inputs.add(filter);
    order.forEach(key -> inputs.add(key.expr()));
    return inputs;
  }

  public AggregateCall map(UnaryOperator<Expr> mapper) {
    return new AggregateCall(
        name,
        Items.map(arguments, mapper),
        type,
        distinct,
        mapper.apply(filter),
        Items.map(order, key -> key.map(mapper)));
  }

  @Override
  public String toString() {
    String operands =
        arguments.isEmpty() && name.equals("count") ? "*" : Items.join(arguments, ", ");
    return name
        + "("
        + (distinct ? "DISTINCT " : "")
        + operands
        + (order.isEmpty() ? "" : " ORDER BY " + Items.join(order, ", "))
        + ")"
        + (filter.equals(Literal.TRUE) ? "" : " FILTER (WHERE " + filter + ")");
  }
}
