package io.flatql.engine.sort;

import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.RowWidths;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows in memory with their order, handed out in batches that are bounded in rows and bytes. */
final class SortedRows {
  private final Batch rows;
  private final int[] order;
  private final int count;
  private final RowWidths widths;
  private int position;

  /** The first {@code limit} rows of the order. */
  SortedRows(Batch rows, int[] order, long limit) {
    this.rows = rows;
    this.order = order;
    count = (int) Math.min(limit, order.length);
    widths = new RowWidths(rows);
  }

  long retainedBytes() {
    return rows.retainedBytes() + (long) order.length * Integer.BYTES;
  }

  @Nullable Batch next(int mostRows, long mostBytes) {
    if (position == count) {
      return null;
    }
    int size = widths.fitting(order, position, Math.min(mostRows, count - position), mostBytes);
    int[] picked = Arrays.copyOfRange(order, position, position + size);
    position += size;
    return rows.gather(picked, size);
  }
}
