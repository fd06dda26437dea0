package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.io.Serializable;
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
    Span span)
    implements Serializable {

  public WindowSpec {
    partitionBy = List.copyOf(partitionBy);
    orderBy = List.copyOf(orderBy);
  }

  /** A frame; one written with a single bound ends at the current row. */
  public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion)
      implements Serializable {}

  /**
   * One end of a frame.
   *
   * @param offset present exactly for {@code PRECEDING} and {@code FOLLOWING}
   */
  public record Bound(BoundKind kind, @Nullable SqlExpression offset) implements Serializable {}

  /** What a frame's offsets count. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies, from first to last. */
  public enum BoundKind {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** The rows that {@code EXCLUDE} takes out of a frame. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }
}
