package io.flatql.planner.expression;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees. */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  /** From the start of the partition to the last peer of the current row. */
  public static final Frame DEFAULT =
      new Frame(
          Unit.RANGE,
          new Bound(BoundKind.UNBOUNDED_PRECEDING, null),
          new Bound(BoundKind.CURRENT_ROW, null),
          Exclusion.NO_OTHERS);

  /** What a bound counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies. */
  public enum BoundKind {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** The rows left out of the frame. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /**
   * One end of a frame.
   *
   * @param value for PRECEDING and FOLLOWING: under ROWS and GROUPS the BIGINT offset; under RANGE
   *     the boundary itself (the order key plus or minus the offset), in the order key's type
   */
  public record Bound(BoundKind kind, @Nullable Expr value) {
    Bound map(UnaryOperator<Expr> mapper) {
      return value == null ? this : new Bound(kind, mapper.apply(value));
    }
  }

  Frame map(UnaryOperator<Expr> mapper) {
    return new Frame(unit, start.map(mapper), end.map(mapper), exclusion);
  }
}
