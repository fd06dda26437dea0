package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Frame.BoundKind;
import io.flatql.planner.expression.Frame.Exclusion;
import io.flatql.planner.expression.Frame.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code OVER}, or {@code AS} in a {@code WINDOW} clause.
 *
 * @param base the named window that this one is or extends
 */
public record WindowSpec(
    @Nullable Identifier base,
    List<SqlExpression> partitionBy,
    List<OrderItem> orderBy,
    @Nullable Frame frame,
    Span span) {

  public WindowSpec {
    partitionBy = List.copyOf(partitionBy);
    orderBy = List.copyOf(orderBy);
  }

  /** A frame; one written with a single bound ends at the current row. */
  public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {}

  /**
   * One end of a frame.
   *
   * @param offset present exactly for {@code PRECEDING} and {@code FOLLOWING}
   */
  public record Bound(BoundKind kind, @Nullable SqlExpression offset) {}
}
