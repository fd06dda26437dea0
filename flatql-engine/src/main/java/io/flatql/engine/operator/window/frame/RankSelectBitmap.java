package io.flatql.engine.operator.window.frame;

import io.flatql.engine.operator.sort.BinarySearch;
import java.util.Arrays;

/** Marked positions, at a bit and a half each, that can be counted and found by their number. */
public final class RankSelectBitmap {
  private final long[] words;
  private final int[] marksBefore;
  private final int length;

  /** The set bits among the first {@code length}. No later bit may be set. */
  public RankSelectBitmap(long[] bits, int length) {
    this.length = length;
    words = Arrays.copyOf(bits, (length >>> 6) + 1);
    marksBefore = new int[words.length + 1];
    for (int i = 0; i < words.length; i++) {
      marksBefore[i + 1] = marksBefore[i] + Long.bitCount(words[i]);
    }
  }

  /** The most memory that marks among so many positions take, while they are collected too. */
  public static long bytesFor(int length) {
    return length / 2;
  }

  /** The number of marks before a position. */
  public int countBefore(int position) {
    int word = position >>> 6;
    return marksBefore[word] + Long.bitCount(words[word] & ((1L << position) - 1));
  }

  /** The position of a mark, counted from 0: 0 before the first, and the length after the last. */
  public int position(long number) {
    if (number < 0 || number >= marksBefore[words.length]) {
      return number < 0 ? 0 : length;
    }
    int word = BinarySearch.first(0, words.length, index -> marksBefore[index + 1] > number);
    long bits = words[word];
    for (int skipped = marksBefore[word]; skipped < number; skipped++) {
      bits &= bits - 1;
    }
    return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
  }

  /** The last mark at or before a position. */
  public int runStart(int position) {
    return position(countBefore(position + 1) - 1L);
  }

  /** The first mark after a position, or the length. */
  public int runEnd(int position) {
    int next = position + 1;
    long rest = words[next >>> 6] >>> next;
    return rest != 0 ? next + Long.numberOfTrailingZeros(rest) : position(countBefore(next));
  }
}
