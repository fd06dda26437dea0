package io.flatql.engine.operator.window;

import io.flatql.engine.operator.window.frame.Frames;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.SortKey;
import java.util.List;

/** Finds each row's frame, less what it excludes. */
final class FrameFinder {
  private final BoundFinder start;
  private final BoundFinder end;
  private final Frame.Exclusion exclusion;

  FrameFinder(Segment segment, Frame frame, List<SortKey> order) {
    start = new BoundFinder(segment, frame, false, order);
    end = new BoundFinder(segment, frame, true, order);
    exclusion = frame.exclusion();
  }

  Frames find(CurrentRows rows) {
    int[] starts = start.find(rows);
    int[] ends = end.find(rows);
    boolean excludes = exclusion != Frame.Exclusion.NO_OTHERS;
    Frames frames = new Frames(rows.count(), excludes ? Frames.MOST_PIECES : 1);
    for (int row = 0; row < starts.length; row++) {
      if (excludes) {
        cut(frames, rows, row, starts[row], ends[row]);
      } else {
        frames.set(row, 0, starts[row], ends[row]);
      }
    }
    return frames;
  }

  private void cut(Frames frames, CurrentRows rows, int row, int from, int to) {
    int position = rows.position(row);
    boolean cutsPeers = exclusion != Frame.Exclusion.CURRENT_ROW;
    boolean keepsRow = exclusion == Frame.Exclusion.TIES && position >= from && position < to;
    frames.set(row, 0, from, Math.min(to, cutsPeers ? rows.peersStart(row) : position));
    frames.set(row, 1, position, position + (keepsRow ? 1 : 0));
    frames.set(row, 2, Math.max(from, cutsPeers ? rows.peersEnd(row) : position + 1), to);
  }
}
