package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.ScalarType;
import org.jspecify.annotations.Nullable;

/**
 * Counts the distinct values of frames. Frames that slide are followed row by row. In frames that
 * jump about, it counts the rows whose value last occurred before the frame.
 */
final class DistinctCounts extends FrameTracker implements FrameIndex {
  /** Following a frame over this many rows costs about as much as one search. */
  private static final int ROWS_PER_SEARCH = 64;

  private final Cancellation cancellation;
  private @Nullable WaveletMatrix lastOccurrences;

  DistinctCounts(Batch rows, Cancellation cancellation) {
    super(DistinctValues.of(rows, cancellation), cancellation);
    this.cancellation = cancellation;
  }

  @Override
  public Vector aggregate(Frames frames) {
    boolean searches = frames.pieces() == 1 && jumpAbout(frames);
    long[] counts = new long[frames.count()];
    for (int row = 0; row < counts.length; row++) {
      if (searches) {
        lastOccurrences().moveTo(frames, row);
        counts[row] =
            frames.size(row) == 0 ? 0 : lastOccurrences().countBelow(frames.start(row, 0) + 1);
      } else {
        follow(frames, row);
        counts[row] = distinctCount();
      }
    }
    return new LongVector(ScalarType.BIGINT, counts.length, counts, null);
  }

  @Override
  void changed(int row, int id, boolean entered) {}

  private static boolean jumpAbout(Frames frames) {
    long moved = 0;
    for (int row = 1; row < frames.count(); row++) {
      moved += Math.abs(frames.start(row, 0) - frames.start(row - 1, 0));
      moved += Math.abs(frames.end(row, 0) - frames.end(row - 1, 0));
    }
    return moved > (long) ROWS_PER_SEARCH * frames.count();
  }

  /** For each row, the position after the last earlier row with its value, or 0. */
  private WaveletMatrix lastOccurrences() {
    if (lastOccurrences == null) {
      int[] ids = values.ids();
      int[] latest = new int[values.count()];
      int[] positions = new int[ids.length];
      for (int row = 0; row < ids.length; row++) {
        positions[row] = latest[ids[row]];
        latest[ids[row]] = row + 1;
      }
      lastOccurrences = new WaveletMatrix(positions, cancellation);
    }
    return lastOccurrences;
  }
}
