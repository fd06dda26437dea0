package io.flatql.engine.key;

import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.LongVector;
import io.flatql.engine.vector.TextVector;
import io.flatql.engine.vector.Vector;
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

  private static boolean dropUnequalTexts(TextVector keys, TextVector stored, int[] ids) {
    boolean dropped = false;
    for (int row = 0; row < keys.length(); row++) {
      if (ids[row] >= 0 && !sameText(keys, row, stored, ids[row])) {
        ids[row] = GroupTable.ABSENT;
        dropped = true;
      }
    }
    return dropped;
  }

  private static boolean sameText(TextVector keys, int row, TextVector stored, int id) {
    if (keys.isNull(row) || stored.isNull(id)) {
      return keys.isNull(row) && stored.isNull(id);
    }
    int[] offsets = keys.offsets();
    int[] storedOffsets = stored.offsets();
    return Arrays.equals(
        keys.bytes(),
        offsets[row],
        offsets[row + 1],
        stored.bytes(),
        storedOffsets[id],
        storedOffsets[id + 1]);
  }
}
