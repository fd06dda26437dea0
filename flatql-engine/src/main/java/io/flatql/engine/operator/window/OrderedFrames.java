package io.flatql.engine.operator.window;

import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.RowFilter;
import io.flatql.engine.operator.window.frame.Frames;
import io.flatql.engine.operator.window.frame.KeyedRows;
import io.flatql.engine.operator.window.frame.SortedOrder;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import java.util.List;

/** Ranks rows within their frames, for a function that has an ORDER BY of its own. */
final class OrderedFrames {
  private final FrameFinder finder;
  private final SlidingRows<SortedOrder> held;

  /** Ranks the rows in which none of the {@code required} expressions is NULL. */
  OrderedFrames(Segment segment, List<Expr> required, List<SortKey> order, FrameFinder finder) {
    this.finder = finder;
    List<Expr> columns = Aggregation.withKeys(required, order);
    held =
        new SlidingRows<>(
            segment,
            columns,
            new RowFilter(required.size(), false),
            SortedOrder.BYTES_PER_ROW,
            rows ->
                new SortedOrder(
                    KeyedRows.of(rows, columns, order), segment.context().cancellation()));
  }

  RankPositions standing(CurrentRows rows) {
    Frames frames = finder.find(rows);
    SortedOrder order =
        held.cover(
            Math.min(frames.lowest(), rows.position(0)),
            Math.max(frames.highest(), rows.position(rows.count())));
    frames.renumber(held::local);
    return new RankPositions() {
      @Override
      public int size(int row) {
        return frames.size(row);
      }

      @Override
      public int before(int row) {
        return frameOf(row).countBefore(held.local(rows.position(row)));
      }

      @Override
      public int beforePeers(int row) {
        return frameOf(row).countKeysBefore(held.local(rows.position(row)), false);
      }

      @Override
      public int throughPeers(int row) {
        return frameOf(row).countKeysBefore(held.local(rows.position(row)), true);
      }

      @Override
      public int positionAt(int row, int rank) {
        return held.position(frameOf(row).rowAt(rank));
      }

      private SortedOrder frameOf(int row) {
        order.moveTo(frames, row);
        return order;
      }
    };
  }
}
