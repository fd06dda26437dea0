package io.flatql.engine.operator.sort;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.SortKey;
import java.util.Arrays;
import java.util.List;

/** An order of rows. It works on batches of evaluated keys, one column per sort key. */
public final class RowOrder {
  private final boolean[] descending;
  private final boolean[] nullsFirst;

  private RowOrder(int keyCount) {
    descending = new boolean[keyCount];
    nullsFirst = new boolean[keyCount];
  }

  /** The order with the keys' directions. */
  public static RowOrder of(List<SortKey> keys) {
    RowOrder order = new RowOrder(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      order.descending[i] = keys.get(i).descending();
      order.nullsFirst[i] = keys.get(i).nullsFirst();
    }
    return order;
  }

  /** Every key ascending. */
  public static RowOrder ascending(int keyCount, boolean nullsFirst) {
    RowOrder order = new RowOrder(keyCount);
    Arrays.fill(order.nullsFirst, nullsFirst);
    return order;
  }

  /** The row numbers in order, ties as they came. It works in {@link #bytesToSort} of memory. */
  public int[] sort(Batch keys, Cancellation cancellation) {
    return new KeySorter(this, keys, cancellation).sort();
  }

  /** The memory that sorting so many rows takes, the result included. */
  static long bytesToSort(long rows) {
    return rows * 2 * (Long.BYTES + Integer.BYTES);
  }

  public int compare(Batch keys, int row, Batch otherKeys, int otherRow) {
    return compareFrom(0, keys, row, otherKeys, otherRow);
  }

  /** The first row of sorted keys, from {@code from} on, that is not before the bound. */
  int lowerBound(Batch keys, int from, Batch boundKeys, int boundRow) {
    return BinarySearch.first(
        from, keys.rowCount(), row -> compare(keys, row, boundKeys, boundRow) >= 0);
  }

  /** The first row of sorted keys, from {@code from} on, that is after the bound. */
  int upperBound(Batch keys, int from, Batch boundKeys, int boundRow) {
    return BinarySearch.first(
        from, keys.rowCount(), row -> compare(keys, row, boundKeys, boundRow) > 0);
  }

  int compareFrom(int firstKey, Batch keys, int row, Batch otherKeys, int otherRow) {
    for (int key = firstKey; key < descending.length; key++) {
      Vector column = keys.column(key);
      Vector other = otherKeys.column(key);
      int order = column.compare(row, other, otherRow);
      if (order != 0) {
        boolean reversed =
            column.isNull(row) || other.isNull(otherRow) ? nullsFirst[key] : descending[key];
        return reversed ? -order : order;
      }
    }
    return 0;
  }

  boolean isDescending(int key) {
    return descending[key];
  }

  boolean putsNullsFirst(int key) {
    return nullsFirst[key];
  }
}
