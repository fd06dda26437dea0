package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.operator.CancellationPoller;

/** Follows a moving frame by the rows that leave and enter it, counting each distinct value. */
abstract class FrameTracker {

  final DistinctValues values;
  private final CancellationPoller progress;
  private final int[] occurrences;
  private final int[] starts = new int[Frames.MOST_PIECES];
  private final int[] ends = new int[Frames.MOST_PIECES];
  private int distinctCount;

  FrameTracker(DistinctValues values, Cancellation cancellation) {
    this.values = values;
    progress = new CancellationPoller(cancellation);
    occurrences = new int[values.count()];
  }

  /** Runs after a row entered or left, once the counts say so. */
  abstract void changed(int row, int id, boolean entered);

  final int occurrences(int id) {
    return occurrences[id];
  }

  final int distinctCount() {
    return distinctCount;
  }

  /** Rows leave before any enter, since one may go from one piece of the frame to another. */
  final void follow(Frames frames, int row) {
    for (int piece = 0; piece < frames.pieces(); piece++) {
      stepOutside(starts[piece], ends[piece], frames.start(row, piece), frames.end(row, piece), -1);
    }
    for (int piece = 0; piece < frames.pieces(); piece++) {
      stepOutside(frames.start(row, piece), frames.end(row, piece), starts[piece], ends[piece], 1);
      starts[piece] = frames.start(row, piece);
      ends[piece] = frames.end(row, piece);
    }
  }

  /** Counts the rows of one range that lie outside another. */
  private void stepOutside(int start, int end, int otherStart, int otherEnd, int change) {
    for (int row = start; row < Math.min(end, otherStart); row++) {
      step(row, change);
    }
    for (int row = Math.max(start, otherEnd); row < end; row++) {
      step(row, change);
    }
  }

  private void step(int row, int change) {
    progress.advance(1);
    int id = values.ids()[row];
    int before = occurrences[id];
    occurrences[id] += change;
    distinctCount += Integer.signum(occurrences[id]) - Integer.signum(before);
    changed(row, id, change > 0);
  }
}
