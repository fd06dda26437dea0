package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.CancellationPoller;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.aggregate.pick.Picker;
import java.util.Arrays;

/** Gives a picker the rows of each frame by their rank. */
record FramePicks(
    Picker picker, Batch rows, FrameOrder order, WorkingMemory results, Cancellation cancellation)
    implements FrameIndex {

  @Override
  public Vector aggregate(Frames frames) {
    int[] sizes = new int[frames.count()];
    int[] positions = new int[frames.count()];
    CancellationPoller progress = new CancellationPoller(cancellation);
    int count = 0;
    for (int row = 0; row < sizes.length; row++) {
      sizes[row] = order.moveTo(frames, row);
      int picks = picker.picks(sizes[row]);
      int needed = PagedRows.extend(count, picks);
      if (needed > positions.length) {
        results.require(2L * needed * Long.BYTES);
        positions = Arrays.copyOf(positions, PagedRows.extend(needed, needed));
      }
      int previousRank = -1;
      for (int pick = 0; pick < picks; pick++, count++) {
        progress.advance(1);
        int rank = picker.rank(sizes[row], pick);
        positions[count] = rank == previousRank ? positions[count - 1] : order.rowAt(rank);
        previousRank = rank;
      }
    }
    return PagedRows.of(rows)
        .pick(picker, rows.column(0).type(), sizes, Arrays.copyOf(positions, count), results);
  }
}
