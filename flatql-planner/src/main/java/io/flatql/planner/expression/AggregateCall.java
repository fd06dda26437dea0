package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A call of an aggregate or window function. COUNT(*) is {@code count} with no arguments.
 *
 * @param filter the FILTER clause, or TRUE
 */
public record AggregateCall(
    FunctionHandle handle,
    List<Expr> arguments,
    SqlType type,
    boolean distinct,
    Expr filter,
    List<SortKey> order) {

  public AggregateCall(FunctionHandle handle, List<Expr> arguments, SqlType type) {
    this(handle, arguments, type, false, Literal.TRUE, List.of());
  }

  public boolean is(BuiltIn function) {
    return handle.builtIn() == function;
  }

  public boolean has(Trait trait) {
    return handle.has(trait);
  }

  public AggregateCall with(boolean isDistinct, Expr newFilter, List<SortKey> newOrder) {
    return new AggregateCall(handle, arguments, type, isDistinct, newFilter, newOrder);
  }

  /** Whether the call has no DISTINCT, FILTER or ORDER BY. */
  public boolean isPlain() {
    return !distinct && filter.equals(Literal.TRUE) && order.isEmpty();
  }

  /** Whether the order in which the rows come, or that of their ties, can change the result. */
  public boolean followsRowOrder() {
    return has(Trait.ORDER_SENSITIVE);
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
        handle,
        Items.map(arguments, mapper),
        type,
        distinct,
        mapper.apply(filter),
        Items.map(order, key -> key.map(mapper)));
  }

  @Override
  public String toString() {
    String operands = arguments.isEmpty() && is(BuiltIn.COUNT) ? "*" : Items.join(arguments, ", ");
    return handle.name()
        + "("
        + (distinct ? "DISTINCT " : "")
        + operands
        + (order.isEmpty() ? "" : " ORDER BY " + Items.join(order, ", "))
        + ")"
        + (filter.equals(Literal.TRUE) ? "" : " FILTER (WHERE " + filter + ")");
  }
}
