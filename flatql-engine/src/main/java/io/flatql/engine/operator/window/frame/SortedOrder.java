package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.operator.sort.BinarySearch;

/** Order statistics of any frame in logarithmic time, from the rows' ranks. */
public final class SortedOrder implements FrameOrder {
  public static final int BYTES_PER_ROW = 40;

  private final KeyedRows rows;
  private final int[] sorted;
  private final int[] ranks;
  private final WaveletMatrix matrix;

  public SortedOrder(KeyedRows rows, Cancellation cancellation) {
    this.rows = rows;
    sorted = rows.sort(cancellation);
    ranks = KeyedRows.ranks(sorted);
    matrix = new WaveletMatrix(ranks, cancellation);
  }

  @Override
  public int moveTo(Frames frames, int row) {
    matrix.moveTo(frames, row);
    return frames.size(row);
  }

  @Override
  public int rowAt(int rank) {
    return sorted[matrix.select(rank)];
  }

  /** The number of rows of the current frame that sort before a row, ties going by position. */
  public int countBefore(int row) {
    return matrix.countBelow(ranks[row]);
  }

  /** The number of rows of the current frame with keys before a row's, or also equal to them. */
  public int countKeysBefore(int row, boolean orEqual) {
    int most = orEqual ? 0 : -1;
    return matrix.countBelow(
        BinarySearch.first(
            0,
            sorted.length,
            rank -> rows.order().compare(rows.keys(), sorted[rank], rows.keys(), row) > most));
  }
}
