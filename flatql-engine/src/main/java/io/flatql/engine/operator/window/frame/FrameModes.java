package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The most frequent value of a moving frame, kept by a tournament of the values. A tie goes to the
 * value that comes first in the frame, by the aggregate's order.
 */
final class FrameModes extends FrameTracker implements FrameIndex {
  private final PagedRows rows;
  private final SqlType type;
  private final WorkingMemory results;
  private final int mostCounted;
  // Rows have slots in the order of their value's id, and then of their rank.
  private final int[] slotOfRow;
  private final int[] rankOfSlot;
  private final BitSet slotsInFrame = new BitSet();
  private final int[] firstSlotInFrame;
  private final int[] winners;

  FrameModes(
      Aggregation aggregation, Batch batch, WorkingMemory results, Cancellation cancellation) {
    super(DistinctValues.of(batch.select(new int[] {0}), cancellation), cancellation);
    this.results = results;
    rows = PagedRows.of(batch);
    type = batch.column(0).type();
    mostCounted = aggregation.distinct() ? 1 : Integer.MAX_VALUE;
    int[] nextSlots = new int[values.count() + 1];
    for (int id : values.ids()) {
      nextSlots[id + 1]++;
    }
    for (int id = 0; id < values.count(); id++) {
      nextSlots[id + 1] += nextSlots[id];
    }
    int[] sorted =
        KeyedRows.of(batch, aggregation.columns(), aggregation.order()).sort(cancellation);
    slotOfRow = new int[sorted.length];
    rankOfSlot = new int[sorted.length];
    for (int rank = 0; rank < sorted.length; rank++) {
      int slot = nextSlots[values.ids()[sorted[rank]]]++;
      slotOfRow[sorted[rank]] = slot;
      rankOfSlot[slot] = rank;
    }
    // A bit past the end keeps the set from looking for its last bit after each removal.
    slotsInFrame.set(sorted.length);
    firstSlotInFrame = new int[values.count()];
    winners = new int[2 * values.count() + 2];
    Arrays.fill(winners, -1);
  }

  @Override
  public Vector aggregate(Frames frames) {
    int[] chosen = new int[frames.count()];
    for (int row = 0; row < chosen.length; row++) {
      follow(frames, row);
      chosen[row] = winners[1] < 0 ? -1 : values.firstRows()[winners[1]];
    }
    return rows.gather(type, chosen, results);
  }

  @Override
  void changed(int row, int id, boolean entered) {
    int slot = slotOfRow[row];
    slotsInFrame.set(slot, entered);
    if (entered) {
      firstSlotInFrame[id] = occurrences(id) == 1 ? slot : Math.min(slot, firstSlotInFrame[id]);
    } else if (slot == firstSlotInFrame[id] && occurrences(id) > 0) {
      firstSlotInFrame[id] = slotsInFrame.nextSetBit(slot);
    }
    int leaf = values.count() + id;
    winners[leaf] = occurrences(id) > 0 ? id : -1;
    for (int node = leaf >>> 1; node > 0; node >>>= 1) {
      int winner = better(winners[2 * node], winners[2 * node + 1]);
      if (winner == winners[node] && winner != id) {
        return;
      }
      winners[node] = winner;
    }
  }

  private int better(int left, int right) {
    if (left < 0 || right < 0) {
      return Math.max(left, right);
    }
    int lead = Math.min(mostCounted, occurrences(left)) - Math.min(mostCounted, occurrences(right));
    if (lead == 0) {
      lead = rankOfSlot[firstSlotInFrame[right]] - rankOfSlot[firstSlotInFrame[left]];
    }
    return lead > 0 ? left : right;
  }
}
