package io.flatql.engine.operator.join;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a build block, arranged so that those with equal keys have consecutive positions. If
 * the join has inequalities, a {@link RangeIndex} orders and narrows each long stretch.
 */
final class JoinIndex {
  /** The most that the group table and the arrays here take for one entry. */
  private static final int BYTES_PER_ENTRY = 48;

  /** Up to this many rows with one key are quicker tested than searched. */
  private static final int LONGEST_UNORDERED = 16;

  private final HashJoinPlan plan;
  private final GroupTable groups;
  // Where each group starts, and the row at each position. Null if ids are row numbers.
  private int @Nullable [] starts;
  private int @Nullable [] rows;
  private @Nullable RangeIndex ranges;

  /** Indexes a block, given the entries of each batch that it was joined from. */
  JoinIndex(HashJoinPlan plan, HeldRows block, List<KeyEntries> batches) {
    this.plan = plan;
    groups = GroupTable.of(plan.build().keyTypes());
    List<int[]> ids = new ArrayList<>();
    int entryCount = 0;
    for (KeyEntries entries : batches) {
      plan.context().cancellation().check();
      int[] batchIds = new int[entries.count()];
      groups.add(entries.keys(), batchIds);
      ids.add(batchIds);
      entryCount += entries.count();
    }
    if (groups.size() < entryCount || block.rowCount() < entryCount) {
      arrange(block, batches, ids, entryCount);
    }
  }

  /** The most memory that indexing these entries takes. */
  static long bytesToIndex(KeyEntries entries, JoinSide side) {
    long perEntry = BYTES_PER_ENTRY + (long) side.inequalities().size() * BYTES_PER_ENTRY;
    return perEntry * entries.count()
        + entries.keys().retainedBytes()
        + 2 * entries.keys().byteSize();
  }

  long byteSize() {
    long ints = (starts == null ? 0L : starts.length) + (rows == null ? 0L : rows.length);
    return groups.byteSize() + ints * Integer.BYTES + (ranges == null ? 0 : ranges.byteSize());
  }

  int positionCount() {
    return rows == null ? groups.size() : rows.length;
  }

  int rowAt(int position) {
    return rows == null ? position : rows[position];
  }

  /** Replaces positions by their rows. */
  void toRows(int[] positions, int count) {
    for (int i = 0; rows != null && i < count; i++) {
      positions[i] = rows[positions[i]];
    }
  }

  Candidates candidates(KeyEntries entries, HeldRows probeRows) {
    int[] firsts = new int[entries.count()];
    int[] ends = new int[entries.count()];
    groups.find(entries.keys(), firsts);
    long[] matchable = NullKeys.matchable(entries.keys(), plan.keys());
    for (int entry = 0; matchable != null && entry < firsts.length; entry++) {
      if (!Validity.get(matchable, entry)) {
        firsts[entry] = GroupTable.ABSENT;
      }
    }
    // Without a branch on the id, so that cache misses overlap. An absent key gets 0 to 0.
    for (int entry = 0; entry < firsts.length; entry++) {
      int id = firsts[entry];
      firsts[entry] = startOf(id & ~(id >> 31));
      ends[entry] = startOf(id + 1);
    }
    Candidates candidates = new Candidates(entries, firsts, ends);
    if (ranges != null) {
      ranges.narrow(candidates, plan.probe().bounds(probeRows));
    }
    return candidates;
  }

  private int startOf(int id) {
    return starts == null ? id : starts[id];
  }

  /** A counting sort of the entries by id. */
  private void arrange(HeldRows block, List<KeyEntries> batches, List<int[]> ids, int entryCount) {
    // Counted two places up and advanced one place up, each start ends in its own place.
    int[] groupStarts = new int[groups.size() + 2];
    for (int[] batchIds : ids) {
      for (int id : batchIds) {
        groupStarts[id + 2]++;
      }
    }
    int longest = 0;
    for (int i = 2; i < groupStarts.length; i++) {
      longest = Math.max(longest, groupStarts[i]);
      groupStarts[i] += groupStarts[i - 1];
    }
    int[] arranged = new int[entryCount];
    for (int batch = 0, firstRow = 0; batch < batches.size(); batch++) {
      plan.context().cancellation().check();
      KeyEntries entries = batches.get(batch);
      int[] batchIds = ids.get(batch);
      for (int entry = 0; entry < batchIds.length; entry++) {
        arranged[groupStarts[batchIds[entry] + 1]++] = firstRow + entries.row(entry);
      }
      firstRow += entries.row(batchIds.length - 1) + 1;
    }
    starts = groupStarts;
    rows = arranged;
    if (longest > LONGEST_UNORDERED && !plan.build().inequalities().isEmpty()) {
      ranges = new RangeIndex(plan, block, groupStarts, arranged);
    }
  }
}
