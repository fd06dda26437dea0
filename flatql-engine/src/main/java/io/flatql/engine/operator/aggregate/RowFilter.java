package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows an aggregate sees.
 *
 * @param required how many of the first columns must not be NULL
 * @param hasCondition whether a last, boolean column holds the FILTER condition
 */
public record RowFilter(int required, boolean hasCondition) {
  /** The rows that pass, or null if all do. */
  public int @Nullable [] select(Batch rows) {
    int count = rows.rowCount();
    long[] passing = hasCondition ? trueRows(rows.column(rows.columns().size() - 1)) : null;
    for (int column = 0; column < required; column++) {
      passing = Validity.and(passing, rows.column(column).validity(), count);
    }
    if (passing == null) {
      return null;
    }
    int[] kept = new int[count];
    int size = 0;
    for (int row = 0; row < count; row++) {
      kept[size] = row;
      size += (int) (passing[row >>> 6] >>> row) & 1;
    }
    return size == count ? null : Arrays.copyOf(kept, size);
  }

  /** Hands on the rows that pass, each with its element of {@code groups}, if there are any. */
  public void feed(int[] groups, Batch rows, BiConsumer<int[], Batch> target) {
    int[] kept = select(rows);
    if (kept == null) {
      target.accept(groups, columns(rows));
    } else if (kept.length > 0) {
      int[] keptGroups = new int[kept.length];
      for (int i = 0; i < kept.length; i++) {
        keptGroups[i] = groups[kept[i]];
      }
      target.accept(keptGroups, columns(rows).gather(kept, kept.length));
    }
  }

  /** The rows without the column of the condition. */
  public Batch columns(Batch rows) {
    return hasCondition
        ? new Batch(rows.columns().subList(0, rows.columns().size() - 1), rows.rowCount())
        : rows;
  }

  private static long @Nullable [] trueRows(Vector condition) {
    long[] bits = Validity.pack(((LongVector) condition).values(), condition.length());
    return Validity.and(bits, condition.validity(), condition.length());
  }
}
