package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds one end of each row's frame: the position of its first row, or the one after its last. */
final class BoundFinder {
  private static final long FARTHEST = Integer.MAX_VALUE;

  private final Segment segment;
  private final Frame.Unit unit;
  private final Frame.BoundKind kind;
  private final boolean isEnd;
  private final @Nullable Evaluator value;
  private final @Nullable RangeSearch search;

  BoundFinder(Segment segment, Frame frame, boolean isEnd, List<SortKey> order) {
    Frame.Bound bound = isEnd ? frame.end() : frame.start();
    this.segment = segment;
    this.isEnd = isEnd;
    unit = frame.unit();
    kind = bound.kind();
    Expr offset = bound.value();
    value = offset == null ? null : segment.evaluator(offset);
    search =
        offset != null && unit == Frame.Unit.RANGE
            ? new RangeSearch(segment, order.get(0), kind, isEnd)
            : null;
  }

  static QueryException invalidOffset(Frame.Unit unit, String fault) {
    return new QueryException(
        ErrorCode.INVALID_VALUE, "The offset of a %s frame must not be %s".formatted(unit, fault));
  }

  int[] find(CurrentRows rows) {
    int[] bounds = new int[rows.count()];
    if (value == null) {
      for (int row = 0; row < bounds.length; row++) {
        bounds[row] = withoutOffset(rows, row);
      }
    } else if (search != null) {
      search.find(rows, value.evaluate(rows.batch()), bounds);
    } else {
      countOff(rows, (LongVector) value.evaluate(rows.batch()), bounds);
    }
    return bounds;
  }

  private int withoutOffset(CurrentRows rows, int row) {
    if (kind != Frame.BoundKind.CURRENT_ROW) {
      return kind == Frame.BoundKind.UNBOUNDED_PRECEDING
          ? rows.partitionStart(row)
          : rows.partitionEnd(row);
    }
    if (unit == Frame.Unit.ROWS) {
      return rows.position(row) + (isEnd ? 1 : 0);
    }
    return isEnd ? rows.peersEnd(row) : rows.peersStart(row);
  }

  private void countOff(CurrentRows rows, LongVector offsets, int[] bounds) {
    int direction = kind == Frame.BoundKind.PRECEDING ? -1 : 1;
    for (int row = 0; row < bounds.length; row++) {
      if (offsets.isNull(row)) {
        throw invalidOffset(unit, "NULL");
      }
      long offset = Math.max(-FARTHEST, Math.min(FARTHEST, offsets.values()[row]));
      long steps = direction * offset + (isEnd ? 1 : 0);
      long bound = rows.position(row) + steps;
      if (unit == Frame.Unit.GROUPS) {
        if (offset < 0) {
          throw invalidOffset(unit, "negative");
        }
        bound = segment.peers().position(segment.peers().countBefore(rows.peersStart(row)) + steps);
      }
      bounds[row] =
          (int) Math.max(rows.partitionStart(row), Math.min(rows.partitionEnd(row), bound));
    }
  }
}
