package io.flatql.engine.operator.sort;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows in memory with their order, handed out in batches that are bounded in rows and bytes. */
final class SortedRows {
  private final HeldRows rows;
  private final int[] order;
  private final int count;
  private int position;

  /** The first {@code limit} rows of the order. */
  SortedRows(HeldRows rows, int[] order, long limit) {
    this.rows = rows;
    this.order = order;
    count = (int) Math.min(limit, order.length);
  }

  long retainedBytes() {
    return rows.retainedBytes() + (long) order.length * Integer.BYTES;
  }

  @Nullable Batch next(int mostRows, long mostBytes) {
    if (position == count) {
      return null;
    }
    int size =
        rows.widths().fitting(order, position, Math.min(mostRows, count - position), mostBytes);
    int[] picked = Arrays.copyOfRange(order, position, position + size);
    position += size;
    return rows.gather(picked);
  }
}
