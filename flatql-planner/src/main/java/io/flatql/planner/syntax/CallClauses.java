package io.flatql.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregate or window call may carry beside its arguments.
 *
 * @param orderBy the {@code ORDER BY} inside the parentheses
 * @param withinGroup the {@code ORDER BY} of {@code WITHIN GROUP}
 */
public record CallClauses(
    boolean distinct,
    List<OrderItem> orderBy,
    List<OrderItem> withinGroup,
    @Nullable SqlExpression filter,
    boolean ignoreNulls,
    @Nullable WindowSpec over) {

  /** No clause at all, as on every scalar call. */
  public static final CallClauses NONE =
      new CallClauses(false, List.of(), List.of(), null, false, null);

  public CallClauses {
    orderBy = List.copyOf(orderBy);
    withinGroup = List.copyOf(withinGroup);
  }

  public CallClauses withDistinctAndOrder(boolean isDistinct, List<OrderItem> keys) {
    return new CallClauses(isDistinct, keys, withinGroup, filter, ignoreNulls, over);
  }

  public CallClauses withWithinGroup(List<OrderItem> keys) {
    return new CallClauses(distinct, orderBy, keys, filter, ignoreNulls, over);
  }

  public CallClauses withFilter(SqlExpression condition) {
    return new CallClauses(distinct, orderBy, withinGroup, condition, ignoreNulls, over);
  }

  public CallClauses withIgnoreNulls() {
    return new CallClauses(distinct, orderBy, withinGroup, filter, true, over);
  }

  public CallClauses withOver(WindowSpec window) {
    return new CallClauses(distinct, orderBy, withinGroup, filter, ignoreNulls, window);
  }
}
