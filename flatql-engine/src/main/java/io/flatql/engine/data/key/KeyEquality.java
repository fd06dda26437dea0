package io.flatql.engine.data.key;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import java.util.Arrays;

/** Checks keys against the stored keys that their hashes led to. */
final class KeyEquality {
  private KeyEquality() {}

  /** Makes absent each id whose stored key is not the row's key, and says if there was one. */
  static boolean dropUnequal(Batch keys, Batch stored, int[] ids) {
    boolean dropped = false;
    for (int i = 0; i < keys.columns().size(); i++) {
      dropped |= dropUnequal(keys.column(i), stored.column(i), ids);
    }
    return dropped;
  }

  private static boolean dropUnequal(Vector keys, Vector stored, int[] ids) {
    boolean hasNulls = keys.validity() != null || stored.validity() != null;
    if (!hasNulls && keys instanceof LongVector longs) {
      return dropUnequalLongs(longs, ((LongVector) stored).values(), ids);
    }
    if (keys instanceof TextVector texts) {
      return dropUnequalTexts(texts, (TextVector) stored, ids);
    }
    boolean dropped = false;
    for (int row = 0; row < keys.length(); row++) {
      if (ids[row] >= 0 && keys.compare(row, stored, ids[row]) != 0) {
        ids[row] = GroupTable.ABSENT;
        dropped = true;
      }
    }
    return dropped;
  }

  private static boolean dropUnequalLongs(LongVector keys, long[] stored, int[] ids) {
    long[] values = keys.values();
    boolean dropped = false;
    for (int row = 0; row < keys.length(); row++) {
      if (ids[row] >= 0 && values[row] != stored[ids[row]]) {
        ids[row] = GroupTable.ABSENT;
        dropped = true;
      }
    }
    return dropped;
  }

  /** The stored texts are reached in short loops first, in which cache misses overlap. */
  private static boolean dropUnequalTexts(TextVector keys, TextVector stored, int[] ids) {
    int[] starts = new int[keys.length()];
    int[] sizes = new int[keys.length()];
    long[] heads = new long[keys.length()];
    int[] offsets = stored.offsets();
    for (int row = 0; row < starts.length; row++) {
      starts[row] = offsets[ids[row] & ~(ids[row] >> 31)];
      sizes[row] = offsets[ids[row] + 1] - starts[row];
    }
    for (int row = 0; row < starts.length; row++) {
      heads[row] = stored.word(starts[row], Math.min(sizes[row], Long.BYTES));
    }
    boolean dropped = false;
    for (int row = 0; row < starts.length; row++) {
      if (ids[row] < 0) {
        continue;
      }
      boolean isNull = keys.isNull(row);
      if (isNull != stored.isNull(ids[row])
          || !(isNull || isText(keys, row, heads[row], stored.bytes(), starts[row], sizes[row]))) {
        ids[row] = GroupTable.ABSENT;
        dropped = true;
      }
    }
    return dropped;
  }

  private static boolean isText(
      TextVector keys, int row, long head, byte[] bytes, int start, int size) {
    int from = keys.offsets()[row];
    if (keys.offsets()[row + 1] - from != size
        || keys.word(from, Math.min(size, Long.BYTES)) != head) {
      return false;
    }
    return size <= Long.BYTES
        || Arrays.equals(keys.bytes(), from, from + size, bytes, start, start + size);
  }
}
