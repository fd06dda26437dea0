package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.operator.aggregate.RowFilter;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.expression.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds in memory the stretch of a segment that the current frames reach, less the rows that a
 * filter drops, with an index of it. It reads as far ahead again, so that however wide the frames
 * are, each row is indexed only a few times.
 *
 * @param <T> the index
 */
final class SlidingRows<T> {
  /** Short of memory, it still reads ahead by this part of what it needs. */
  private static final int LEAST_READ_AHEAD = 8;

  private final Segment segment;
  private final SegmentColumns columns;
  private final RowFilter filter;
  private final int indexBytesPerRow;
  private final Function<Batch, T> indexer;
  private final WorkingMemory memory;
  private @Nullable T index;
  private int start;
  private int end;
  private @Nullable RankSelectBitmap kept;
  private boolean hasGoneBack;

  SlidingRows(
      Segment segment,
      List<Expr> inputs,
      RowFilter filter,
      int indexBytesPerRow,
      Function<Batch, T> indexer) {
    this.segment = segment;
    this.filter = filter;
    this.indexBytesPerRow = indexBytesPerRow;
    this.indexer = indexer;
    columns = segment.columns(inputs);
    memory = segment.newMemory();
  }

  /** The index of a stretch that includes these positions. */
  T cover(int from, int to) {
    if (index == null || (from < to && (from < start || to > end))) {
      index = null;
      hasGoneBack |= from < start;
      int span = Math.max(0, to - from);
      start = span == 0 ? 0 : Math.max(0, from - (hasGoneBack ? span / 2 : 0));
      Batch rows = read((long) to + span / LEAST_READ_AHEAD, (long) to + span);
      index = indexer.apply(keep(rows));
    }
    return index;
  }

  /** The number of rows held that come before a position of the segment. */
  int local(int position) {
    int offset = Math.max(start, Math.min(end, position)) - start;
    return kept == null ? offset : kept.countBefore(offset);
  }

  /** The position in the segment of a row that is held. */
  int position(int row) {
    return start + (kept == null ? row : kept.position(row));
  }

  private Batch read(long needed, long wanted) {
    List<Batch> parts = new ArrayList<>();
    long bytes = 0;
    end = start;
    while (end < Math.min(wanted, segment.rowCount())) {
      Batch part = columns.rowsFrom(end, end < needed ? needed : wanted);
      int count = part.rowCount();
      bytes += 2 * part.byteSize() + (long) count * indexBytesPerRow;
      // One batch's rows are being worked on, and need no reservation.
      double beyondBatch =
          1 - (double) segment.context().options().batchRows() / (end + count - start);
      if (end < needed) {
        memory.require((long) (bytes * beyondBatch));
      } else if (!memory.request((long) (bytes * beyondBatch))) {
        break;
      }
      parts.add(part);
      end += count;
    }
    return Batch.concat(columns.types(), parts);
  }

  private Batch keep(Batch rows) {
    int[] passing = filter.select(rows);
    if (passing == null) {
      kept = null;
      return filter.columns(rows);
    }
    long[] bits = new long[Validity.words(rows.rowCount())];
    for (int row : passing) {
      Validity.set(bits, row);
    }
    kept = new RankSelectBitmap(bits, rows.rowCount());
    return filter.columns(rows).gather(passing, passing.length);
  }
}
