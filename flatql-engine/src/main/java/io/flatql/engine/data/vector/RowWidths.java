package io.flatql.engine.data.vector;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The sizes of a batch's rows, so that batches gathered from it can be bounded in bytes. */
public final class RowWidths {
  private final List<IntToLongFunction> variable = new ArrayList<>();
  private long fixed;
  private long widest;

  public RowWidths(Batch batch) {
    this(batch.columns(), List.of());
  }

  RowWidths(Collection<Vector> columns, Collection<TextParts> texts) {
    for (TextParts text : texts) {
      variable.add(text::byteSize);
      widest += text.parts().stream().mapToLong(RowWidths::widest).max().orElse(0);
    }
    for (Vector column : columns) {
      if (column instanceof LongVector || column instanceof DoubleVector) {
        fixed += Long.BYTES;
      } else {
        variable.add(row -> column.byteSize(row, 1));
        widest += widest(column);
      }
    }
    widest += fixed;
  }

  /** The size of a row. Row -1 is all NULL. */
  public long of(int row) {
    long size = fixed;
    for (int i = 0; row >= 0 && i < variable.size(); i++) {
      size += variable.get(i).applyAsLong(row);
    }
    return size;
  }

  /** How many of {@code count} rows it takes to reach the bytes, or all if they do not. */
  public int fitting(int[] rows, int from, int count, long bytes) {
    if (widest * count <= bytes) {
      return count;
    }
    int taken = 0;
    for (long size = 0; taken < count && size < bytes; taken++) {
      size += of(rows[from + taken]);
    }
    return taken;
  }

  private static long widest(Vector column) {
    long widest = 0;
    for (int row = 0; row < column.length(); row++) {
      widest = Math.max(widest, column.byteSize(row, 1));
    }
    return widest;
  }
}
