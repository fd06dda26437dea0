package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.sort.BinarySearch;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.SortKey;
import java.util.List;

/**
 * Finds where a RANGE frame's boundary values lie among the order keys. It gallops from the last
 * answer, which is mostly a step away.
 */
final class RangeSearch {
  private final SortKey key;
  private final SegmentColumns keys;
  private final Evaluator currentKeys;
  private final int forbiddenSide;
  private final boolean isEnd;
  private int last;

  RangeSearch(Segment segment, SortKey key, Frame.BoundKind kind, boolean isEnd) {
    this.key = key;
    this.isEnd = isEnd;
    keys = segment.columns(List.of(key.expr()));
    currentKeys = segment.evaluator(key.expr());
    forbiddenSide = (kind == Frame.BoundKind.PRECEDING) == key.descending() ? -1 : 1;
  }

  void find(CurrentRows rows, Vector boundaries, int[] bounds) {
    Vector own = currentKeys.evaluate(rows.batch());
    for (int row = 0; row < bounds.length; row++) {
      if (own.isNull(row)) {
        bounds[row] = isEnd ? rows.peersEnd(row) : rows.peersStart(row);
      } else if (boundaries.isNull(row)) {
        throw BoundFinder.invalidOffset(Frame.Unit.RANGE, "NULL");
      } else if (Integer.signum(boundaries.compareValues(row, own, row)) == forbiddenSide) {
        throw BoundFinder.invalidOffset(Frame.Unit.RANGE, "negative");
      } else {
        last = search(boundaries, row, rows.partitionStart(row), rows.partitionEnd(row));
        bounds[row] = last;
      }
    }
  }

  private int search(Vector boundaries, int row, int start, int end) {
    int low = Math.max(start, Math.min(end, last));
    int high = low;
    for (long step = 1; high < end && !isPast(high, boundaries, row); step *= 2) {
      low = high + 1;
      high = (int) Math.min(end, high + step);
    }
    boolean movedOn = high > Math.max(start, last);
    for (long step = 1; !movedOn && low > start && isPast(low - 1, boundaries, row); step *= 2) {
      high = low - 1;
      low = (int) Math.max(start, low - step);
    }
    return low == high
        ? low
        : BinarySearch.first(low, high, position -> isPast(position, boundaries, row));
  }

  /** Whether the bound lies at or before a position. */
  private boolean isPast(int position, Vector boundaries, int row) {
    PagedRows.Page page = keys.pageAt(position);
    Vector values = page.rows().column(0);
    if (values.isNull(position - page.start())) {
      return !key.nullsFirst();
    }
    int order = values.compareValues(position - page.start(), boundaries, row);
    return order == 0 ? !isEnd : (order > 0) != key.descending();
  }
}
