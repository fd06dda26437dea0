package io.flatql.engine.data.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bitmaps of one bit per row, set where the row is not NULL. A null bitmap has every bit set. */
public final class Validity {
  private Validity() {}

  public static int words(int rows) {
    return (rows + Long.SIZE - 1) >>> 6;
  }

  public static long[] allSet(int rows) {
    long[] bits = new long[words(rows)];
    Arrays.fill(bits, -1L);
    return bits;
  }

  public static boolean get(long[] bits, int row) {
    return (bits[row >>> 6] & (1L << row)) != 0;
  }

  public static void set(long[] bits, int row) {
    bits[row >>> 6] |= 1L << row;
  }

  public static void clear(long[] bits, int row) {
    bits[row >>> 6] &= ~(1L << row);
  }

  /** The bitmap of the rows that hold 1, among values that are 0 or 1. */
  public static long[] pack(long[] booleans, int rows) {
    long[] bits = new long[words(rows)];
    for (int row = 0; row < rows; row++) {
      bits[row >>> 6] |= (booleans[row] & 1) << row;
    }
    return bits;
  }

  /** How many of the rows are set. */
  public static int count(long[] bits, int rows) {
    int count = 0;
    for (int i = 0; i < rows >>> 6; i++) {
      count += Long.bitCount(bits[i]);
    }
    return rows % Long.SIZE == 0 ? count : count + Long.bitCount(bits[rows >>> 6] << -rows);
  }

  /** The rows that are set in both. The result may be one of the arguments. */
  public static long @Nullable [] and(long @Nullable [] left, long @Nullable [] right, int rows) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    long[] both = new long[words(rows)];
    for (int i = 0; i < both.length; i++) {
      both[i] = left[i] & right[i];
    }
    return both;
  }

  static long @Nullable [] gather(long @Nullable [] bits, int[] rows, int count) {
    if (bits == null && noneIsNegative(rows, count)) {
      return null;
    }
    long[] gathered = null;
    for (int i = 0; i < count; i++) {
      if (rows[i] < 0 || (bits != null && !get(bits, rows[i]))) {
        if (gathered == null) {
          gathered = allSet(count);
        }
        clear(gathered, i);
      }
    }
    return gathered;
  }

  private static boolean noneIsNegative(int[] rows, int count) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= rows[i];
    }
    return signs >= 0;
  }
}
