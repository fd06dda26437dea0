package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import java.util.List;

/** As many rows of the build side as fit in memory, indexed, and which of them have matched. */
final class BuildBlock {
  private final HeldRows rows;
  private final JoinIndex index;
  private final long[] matched;
  // Per position, how many positions from it on are known to have matched.
  private final int[] skips;

  BuildBlock(HashJoinPlan plan, HeldRows rows, List<KeyEntries> entries) {
    this.rows = rows;
    index = new JoinIndex(plan, rows, entries);
    matched = new long[Validity.words(rows.rowCount())];
    boolean skipsMatched = !plan.kind().outputsRight() && plan.build().lone() != Lone.NONE;
    skips = new int[skipsMatched ? index.positionCount() : 0];
  }

  HeldRows rows() {
    return rows;
  }

  JoinIndex index() {
    return index;
  }

  long[] matched() {
    return matched;
  }

  long byteSize() {
    long flags = (long) matched.length * Long.BYTES + (long) skips.length * Integer.BYTES;
    return rows.retainedBytes() + index.byteSize() + flags;
  }

  /**
   * The first position from {@code from} on whose row has no match yet; not below {@code to} if
   * none.
   */
  int nextUnmatched(int from, int to) {
    int found = from;
    while (found < to && Validity.get(matched, index.rowAt(found))) {
      found += Math.max(1, skips[found]);
    }
    for (int position = from; position < found; ) {
      int step = Math.max(1, skips[position]);
      skips[position] = found - position;
      position += step;
    }
    return found;
  }
}
