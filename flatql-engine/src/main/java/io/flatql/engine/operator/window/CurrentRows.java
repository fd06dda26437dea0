package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import org.jspecify.annotations.Nullable;

/** The consecutive rows of a segment that values are wanted for, and their places in it. */
final class CurrentRows implements RankPositions {
  private final Segment segment;
  private final Batch batch;
  private final int first;
  private final Runs partitions;
  private @Nullable Runs peers;

  /** For each row, the bounds of the run between two marks that it lies in. */
  private static final class Runs {
    private final int[] starts;
    private final int[] ends;

    Runs(RankSelectBitmap marks, int first, int count) {
      starts = new int[count];
      ends = new int[count];
      int start = marks.runStart(first);
      int row = 0;
      while (row < count) {
        int end = marks.runEnd(first + row);
        for (int last = Math.min(count, end - first); row < last; row++) {
          starts[row] = start;
          ends[row] = end;
        }
        start = end;
      }
    }
  }

  CurrentRows(Segment segment, Batch batch, int first) {
    this.segment = segment;
    this.batch = batch;
    this.first = first;
    partitions = new Runs(segment.partitions(), first, batch.rowCount());
  }

  Batch batch() {
    return batch;
  }

  int count() {
    return batch.rowCount();
  }

  int position(int row) {
    return first + row;
  }

  int partitionStart(int row) {
    return partitions.starts[row];
  }

  int partitionEnd(int row) {
    return partitions.ends[row];
  }

  int peersStart(int row) {
    return peers().starts[row];
  }

  int peersEnd(int row) {
    return peers().ends[row];
  }

  @Override
  public int size(int row) {
    return partitionEnd(row) - partitionStart(row);
  }

  @Override
  public int before(int row) {
    return position(row) - partitionStart(row);
  }

  @Override
  public int beforePeers(int row) {
    return peersStart(row) - partitionStart(row);
  }

  @Override
  public int throughPeers(int row) {
    return peersEnd(row) - partitionStart(row);
  }

  @Override
  public int positionAt(int row, int rank) {
    return partitionStart(row) + rank;
  }

  private Runs peers() {
    if (peers == null) {
      peers = new Runs(segment.peers(), first, count());
    }
    return peers;
  }
}
