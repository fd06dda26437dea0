package io.flatql.engine.operator.window;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts sorted rows into segments. A segment ends with the partition in which it has grown to a few
 * batches, so that small partitions share the cost of starting one.
 */
final class SegmentReader implements AutoCloseable {
  private static final byte NEW_PEERS = 1;
  private static final byte NEW_PARTITION = NEW_PEERS | 2;
  private static final int BATCHES_PER_SEGMENT = 8;

  private final Operator sorted;
  private final int[] keyColumns;
  private final int partitionKeyCount;
  private final ExecutionContext context;
  private @Nullable Segment segment;
  private @Nullable Batch batch;
  private byte[] boundaries = new byte[0];
  private int consumed;

  /** Reads rows that are sorted by these columns, of which the first few are the partition's. */
  SegmentReader(
      Operator sorted, int[] keyColumns, int partitionKeyCount, ExecutionContext context) {
    this.sorted = sorted;
    this.keyColumns = keyColumns;
    this.partitionKeyCount = partitionKeyCount;
    this.context = context;
  }

  /** Closes the last segment and gives the next, which is empty from the end on. */
  Segment next() {
    closeSegment();
    Segment next = new Segment(sorted.layout(), context);
    segment = next;
    for (Batch rows = unread(); rows != null; rows = unread()) {
      int end = isLargeEnough(next) ? partitionEnd() : rows.rowCount();
      if (end > consumed) {
        next.add(rows.slice(consumed, end - consumed), boundaries, consumed);
        consumed = end;
      }
      if (end < rows.rowCount()) {
        break;
      }
    }
    return next;
  }

  @Override
  public void close() {
    closeSegment();
    batch = null;
    sorted.close();
  }

  private void closeSegment() {
    if (segment != null) {
      segment.close();
      segment = null;
    }
  }

  private boolean isLargeEnough(Segment growing) {
    return growing.rowCount() >= (long) BATCHES_PER_SEGMENT * context.options().batchRows()
        || growing.byteSize() >= context.options().batchBytes();
  }

  private int partitionEnd() {
    int end = consumed;
    while (end < boundaries.length && boundaries[end] != NEW_PARTITION) {
      end++;
    }
    return end;
  }

  /** The batch that the next rows are in, or null at the end. */
  private @Nullable Batch unread() {
    if (consumed == boundaries.length) {
      context.cancellation().check();
      Batch previous = batch;
      batch = sorted.next();
      if (batch != null) {
        findBoundaries(batch, previous);
        consumed = 0;
      }
    }
    return batch;
  }

  private void findBoundaries(Batch rows, @Nullable Batch previous) {
    boundaries = new byte[rows.rowCount()];
    boundaries[0] = previous == null ? NEW_PARTITION : 0;
    for (int key = 0; key < keyColumns.length; key++) {
      byte boundary = key < partitionKeyCount ? NEW_PARTITION : NEW_PEERS;
      Vector column = rows.column(keyColumns[key]);
      if (previous != null
          && column.compare(0, previous.column(keyColumns[key]), previous.rowCount() - 1) != 0) {
        boundaries[0] |= boundary;
      }
      markChanges(column, boundary);
    }
  }

  private void markChanges(Vector column, byte boundary) {
    if (column instanceof LongVector longs && column.validity() == null) {
      long[] values = longs.values();
      for (int row = 1; row < boundaries.length; row++) {
        boundaries[row] |= values[row] != values[row - 1] ? boundary : 0;
      }
      return;
    }
    for (int row = 1; row < boundaries.length; row++) {
      if (boundaries[row] == 0 && column.compare(row, column, row - 1) != 0) {
        boundaries[row] = boundary;
      }
    }
  }
}
