package io.flatql.engine.operator.sort;

import io.flatql.engine.operator.CancellationPoller;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sorts ranges of row numbers by one signed long each, stably. Each pass splits a range by the
 * highest bits in which its words differ, so that it soon fits the processor's cache.
 */
final class RadixSorter {
  private static final int LONGEST_INSERTION = 24;
  private static final int MOST_BITS = 11;

  private final long[] words;
  private final int[] rows;
  private final long[] spareWords;
  private final int[] spareRows;
  private final CancellationPoller progress;
  private final List<int[]> endsByDepth = new ArrayList<>();

  RadixSorter(long[] words, int[] rows, int[] spareRows, CancellationPoller progress) {
    this.words = words;
    this.rows = rows;
    this.spareWords = new long[words.length];
    this.spareRows = spareRows;
    this.progress = progress;
  }

  void sort(int from, int to) {
    if (to - from > LONGEST_INSERTION) {
      split(from, to, 0);
    }
    insertionSort(from, to);
  }

  /** Leaves the range sorted but for short stretches, which one insertion sort then finishes. */
  private void split(int from, int to, int depth) {
    progress.advance(to - from);
    long min = words[from];
    long max = min;
    boolean sorted = true;
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      if (word >= max) {
        max = word;
      } else {
        sorted = false;
        if (word < min) {
          min = word;
        }
      }
    }
    if (sorted) {
      return;
    }
    int bits = Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
    int buckets = (int) ((max - min) >>> shift) + 1;
    int[] ends = ends(depth, buckets);
    scatter(from, to, min, shift, ends, buckets);
    for (int bucket = 0, start = from; shift > 0 && bucket < buckets; start = ends[bucket++]) {
      if (ends[bucket] - start > LONGEST_INSERTION) {
        split(start, ends[bucket], depth + 1);
      }
    }
  }

  private void scatter(int from, int to, long min, int shift, int[] ends, int buckets) {
    for (int i = from; i < to; i++) {
      ends[(int) ((words[i] - min) >>> shift)]++;
    }
    for (int bucket = 0, start = from; bucket < buckets; bucket++) {
      int size = ends[bucket];
      ends[bucket] = start;
      start += size;
    }
    for (int i = from; i < to; i++) {
      int at = ends[(int) ((words[i] - min) >>> shift)]++;
      spareWords[at] = words[i];
      spareRows[at] = rows[i];
    }
    System.arraycopy(spareWords, from, words, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
  }

  private int[] ends(int depth, int buckets) {
    if (depth == endsByDepth.size()) {
      endsByDepth.add(new int[1 << MOST_BITS]);
    }
    int[] ends = endsByDepth.get(depth);
    Arrays.fill(ends, 0, buckets, 0);
    return ends;
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      if (words[i - 1] > word) {
        int row = rows[i];
        int at = i;
        for (; at > from && words[at - 1] > word; at--) {
          words[at] = words[at - 1];
          rows[at] = rows[at - 1];
        }
        words[at] = word;
        rows[at] = row;
      }
    }
  }
}
