package io.flatql.engine.operator.join;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a build block, arranged so that those with equal keys have consecutive positions. If
 * the join has bands, a {@link RangeIndex} orders and narrows each long stretch.
 */
final class JoinIndex {
  /** The most that the group table and the arrays here take for one entry. */
  private static final int BYTES_PER_ENTRY = 48;

  /** Up to this many rows with one key are quicker tested than searched. */
  private static final int LONGEST_UNORDERED = 16;

  private final HashJoinPlan plan;
  private final AccessPath path;
  private final GroupTable groups;
  // Where each group starts, and the row at each position. Null if ids are row numbers.
  private int @Nullable [] starts;
  private int @Nullable [] rows;
  // The operands of the bands, if a key has enough rows. They are sorted when the first probes
  // come.
  private @Nullable Batch bounds;
  private @Nullable RangeIndex ranges;
  // Per position, how many positions from it on are known to have matched.
  private final int[] skips;

  /** Indexes a block, given the entries of each batch that it was joined from. */
  JoinIndex(HashJoinPlan plan, AccessPath path, HeldRows block, List<KeyEntries> batches) {
    this.plan = plan;
    this.path = path;
    groups = GroupTable.of(path.build().keyTypes());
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
    boolean skipsMatched = !plan.kind().outputsRight() && plan.build().lone() != UnpairedRows.NONE;
    skips = new int[skipsMatched ? entryCount : 0];
  }

  /** The most memory that indexing these entries takes. */
  static long bytesToIndex(KeyEntries entries, AccessPath path) {
    long perEntry =
        BYTES_PER_ENTRY + (long) path.build().operands().bands().size() * BYTES_PER_ENTRY;
    return perEntry * entries.count()
        + entries.keys().retainedBytes()
        + 2 * entries.keys().byteSize();
  }

  long byteSize() {
    int positions = rows == null ? 0 : rows.length;
    long ints = (starts == null ? 0L : starts.length) + positions + skips.length;
    return groups.byteSize()
        + ints * Integer.BYTES
        + (bounds == null ? 0 : RangeIndex.byteSize(bounds, positions));
  }

  PairFilter filter() {
    return path.filter();
  }

  private int rowAt(int position) {
    return rows == null ? position : rows[position];
  }

  /** Replaces positions by their rows. */
  void toRows(int[] positions, int count) {
    for (int i = 0; rows != null && i < count; i++) {
      positions[i] = rows[positions[i]];
    }
  }

  Candidates candidates(Batch probeRows, HeldRows held) {
    KeyEntries entries = path.probe().entries(probeRows);
    int[] firsts = new int[entries.count()];
    int[] ends = new int[entries.count()];
    groups.find(entries.keys(), firsts);
    long[] matchable = NullKeys.matchable(entries.keys(), path.keys());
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
    Batch probeBounds = bounds == null ? null : path.probe().operands().evaluate(held);
    Candidates candidates = new Candidates(entries, firsts, ends, probeBounds);
    if (probeBounds != null) {
      ranges(probeBounds).narrow(candidates, probeBounds);
    }
    return candidates;
  }

  /** The first of an entry's candidates from a position on that the bands allow, or their end. */
  int firstAllowed(Candidates candidates, int entry, int from) {
    Batch probeBounds = candidates.bounds();
    int end = candidates.ends()[entry];
    return probeBounds == null || end - from <= LONGEST_UNORDERED
        ? from
        : ranges(probeBounds).firstPassing(from, end, probeBounds, candidates.entries().row(entry));
  }

  /**
   * The first position from {@code from} on whose row has no match yet; not below {@code to} if
   * none.
   */
  int nextUnmatched(int from, int to, long[] matched) {
    int found = from;
    while (found < to && Validity.get(matched, rowAt(found))) {
      found += Math.max(1, skips[found]);
    }
    for (int position = from; position < found; ) {
      int step = Math.max(1, skips[position]);
      skips[position] = found - position;
      position += step;
    }
    return found;
  }

  private RangeIndex ranges(Batch probeBounds) {
    if (ranges == null) {
      ranges =
          RangeIndex.of(
              path.build().operands().bands(),
              Objects.requireNonNull(bounds),
              Objects.requireNonNull(starts),
              Objects.requireNonNull(rows),
              probeBounds,
              plan.context().cancellation());
    }
    return ranges;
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
    if (longest > LONGEST_UNORDERED) {
      bounds = path.build().operands().evaluate(block);
    }
  }
}
