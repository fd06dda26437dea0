package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.operator.sort.Bisection;

/**
 * Order statistics of any frame in logarithmic time, by a wavelet matrix of the rows' ranks. Each
 * level marks one bit of the ranks, from the highest, and passes them on with the zeros first; a
 * range of one level is then a range among the zeros and a range among the ones of the next.
 */
public final class SortedOrder implements FrameOrder {
  public static final int BYTES_PER_ROW = 40;

  private final KeyedRows rows;
  private final int[] sorted;
  private final int[] ranks;
  private final Marks[] levels;
  private final int[] zeros;
  private final int[] frame = new int[2 * Frames.MOST_PIECES];
  private final int[] bounds = new int[frame.length];
  private final int[] onesBefore = new int[frame.length];
  private int boundCount;

  public SortedOrder(KeyedRows rows, Cancellation cancellation) {
    this.rows = rows;
    sorted = rows.sort(cancellation);
    ranks = KeyedRows.ranks(sorted);
    levels = new Marks[Integer.SIZE - Integer.numberOfLeadingZeros(sorted.length)];
    zeros = new int[levels.length];
    int[] current = ranks.clone();
    int[] ones = new int[current.length];
    for (int bit = levels.length - 1; bit >= 0; bit--) {
      cancellation.check();
      long[] bits = new long[Validity.words(current.length)];
      int oneCount = 0;
      for (int i = 0; i < current.length; i++) {
        int rank = current[i];
        int isOne = (rank >>> bit) & 1;
        bits[i >>> 6] |= (long) isOne << i;
        current[i - oneCount] = rank;
        ones[oneCount] = rank;
        oneCount += isOne;
      }
      zeros[bit] = current.length - oneCount;
      System.arraycopy(ones, 0, current, zeros[bit], oneCount);
      levels[bit] = new Marks(bits, current.length);
    }
  }

  @Override
  public int moveTo(Frames frames, int row) {
    boundCount = 2 * frames.pieces();
    for (int piece = 0; piece < frames.pieces(); piece++) {
      frame[2 * piece] = frames.start(row, piece);
      frame[2 * piece + 1] = frames.end(row, piece);
    }
    return frames.size(row);
  }

  @Override
  public int rowAt(int rank) {
    System.arraycopy(frame, 0, bounds, 0, boundCount);
    int remaining = rank;
    int found = 0;
    for (int bit = levels.length - 1; bit >= 0; bit--) {
      int zeroCount = countZeros(bit);
      int isOne = (zeroCount - 1 - remaining) >>> 31;
      remaining -= isOne * zeroCount;
      found |= isOne << bit;
      descend(bit, isOne);
    }
    return sorted[found];
  }

  /** The number of rows of the current frame that sort before a row, ties going by position. */
  public int countBefore(int row) {
    return countBelow(ranks[row]);
  }

  /** The number of rows of the current frame with keys before a row's, or also equal to them. */
  public int countKeysBefore(int row, boolean orEqual) {
    int most = orEqual ? 0 : -1;
    return countBelow(
        Bisection.first(
            0,
            sorted.length,
            rank -> rows.order().compare(rows.keys(), sorted[rank], rows.keys(), row) > most));
  }

  private int countBelow(int rank) {
    System.arraycopy(frame, 0, bounds, 0, boundCount);
    int count = 0;
    for (int bit = levels.length - 1; bit >= 0; bit--) {
      int isOne = (rank >>> bit) & 1;
      count += isOne * countZeros(bit);
      descend(bit, isOne);
    }
    return count;
  }

  private int countZeros(int bit) {
    int count = 0;
    for (int i = 0; i < boundCount; i += 2) {
      onesBefore[i] = levels[bit].countBefore(bounds[i]);
      onesBefore[i + 1] = levels[bit].countBefore(bounds[i + 1]);
      count += bounds[i + 1] - bounds[i] - (onesBefore[i + 1] - onesBefore[i]);
    }
    return count;
  }

  /** Follows the zeros or the ones, which have just been counted, to the next level. */
  private void descend(int bit, int isOne) {
    for (int i = 0; i < boundCount; i++) {
      int amongZeros = bounds[i] - onesBefore[i];
      bounds[i] = amongZeros + isOne * (zeros[bit] + onesBefore[i] - amongZeros);
    }
  }
}
