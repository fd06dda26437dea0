package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Validity;

/**
 * Order statistics of the numbers in any frame, in logarithmic time. Each level marks one bit of
 * the numbers, from the highest, and passes them on with the zeros first; a range of one level is
 * then a range among the zeros and a range among the ones of the next.
 */
final class WaveletMatrix {
  private final RankSelectBitmap[] levels;
  private final int[] zeros;
  private final int[] frame = new int[2 * Frames.MOST_PIECES];
  private final int[] bounds = new int[frame.length];
  private final int[] onesBefore = new int[frame.length];
  private int boundCount;

  /** Indexes numbers between 0 and their count. */
  WaveletMatrix(int[] numbers, Cancellation cancellation) {
    levels = new RankSelectBitmap[Integer.SIZE - Integer.numberOfLeadingZeros(numbers.length)];
    zeros = new int[levels.length];
    int[] current = numbers.clone();
    int[] ones = new int[current.length];
    for (int bit = levels.length - 1; bit >= 0; bit--) {
      cancellation.check();
      long[] bits = new long[Validity.words(current.length)];
      int oneCount = 0;
      for (int i = 0; i < current.length; i++) {
        int number = current[i];
        int isOne = (number >>> bit) & 1;
        bits[i >>> 6] |= (long) isOne << i;
        current[i - oneCount] = number;
        ones[oneCount] = number;
        oneCount += isOne;
      }
      zeros[bit] = current.length - oneCount;
      System.arraycopy(ones, 0, current, zeros[bit], oneCount);
      levels[bit] = new RankSelectBitmap(bits, current.length);
    }
  }

  void moveTo(Frames frames, int row) {
    boundCount = 2 * frames.pieces();
    for (int piece = 0; piece < frames.pieces(); piece++) {
      frame[2 * piece] = frames.start(row, piece);
      frame[2 * piece + 1] = frames.end(row, piece);
    }
  }

  /** The number that has this rank in the current frame, from 0. */
  int select(int rank) {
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
    return found;
  }

  /** How many numbers of the current frame are below a limit. */
  int countBelow(int limit) {
    System.arraycopy(frame, 0, bounds, 0, boundCount);
    int count = 0;
    for (int bit = levels.length - 1; bit >= 0; bit--) {
      int isOne = (limit >>> bit) & 1;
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
