package io.flatql.engine.operator.sort;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.operator.CancellationPoller;

/**
 * One sort of a batch of keys. A key is cut into longs that compare as it does; rows are sorted by
 * the first, and each run of ties by the next. Lists, structs and the far end of long texts are
 * compared directly.
 */
final class KeySorter {
  /** The bytes of a text in one word. Its last byte tells how many there were. */
  private static final int TEXT_BYTES = Long.BYTES - 1;

  private static final int MOST_TEXT_WORDS = 16;

  /** Bounds the recursion, which goes one level deeper per word. */
  private static final int MOST_KEYS = 16;

  private final RowOrder order;
  private final Batch keys;
  private final CancellationPoller progress;
  private final int[] rows;
  private final int[] spareRows;
  private final long[] words;
  private final RadixSorter radix;

  KeySorter(RowOrder order, Batch keys, Cancellation cancellation) {
    this.order = order;
    this.keys = keys;
    progress = new CancellationPoller(cancellation);
    rows = new int[keys.rowCount()];
    spareRows = new int[rows.length];
    words = new long[rows.length];
    radix = new RadixSorter(words, rows, spareRows, progress);
  }

  int[] sort() {
    for (int row = 0; row < rows.length; row++) {
      rows[row] = row;
    }
    sortByKey(0, 0, rows.length);
    return rows;
  }

  private void sortByKey(int key, int from, int to) {
    if (key == keys.columns().size() || to - from < 2) {
      return;
    }
    Vector column = keys.column(key);
    if (column instanceof ListVector || column instanceof StructVector || key >= MOST_KEYS) {
      mergeSort(key, from, to);
    } else if (column.validity() == null) {
      sortByWord(key, 0, from, to);
    } else if (order.putsNullsFirst(key)) {
      int middle = separateNulls(column, true, from, to);
      sortByKey(key + 1, from, middle);
      sortByWord(key, 0, middle, to);
    } else {
      int middle = separateNulls(column, false, from, to);
      sortByWord(key, 0, from, middle);
      sortByKey(key + 1, middle, to);
    }
  }

  /** Moves the NULL rows to one end, and returns where the second part starts. */
  private int separateNulls(Vector column, boolean nullsFirst, int from, int to) {
    int front = from;
    int back = from;
    for (int i = from; i < to; i++) {
      if (column.isNull(rows[i]) == nullsFirst) {
        rows[front++] = rows[i];
      } else {
        spareRows[back++] = rows[i];
      }
    }
    System.arraycopy(spareRows, from, rows, front, back - from);
    return front;
  }

  private void sortByWord(int key, int depth, int from, int to) {
    if (depth == MOST_TEXT_WORDS) {
      mergeSort(key, from, to);
      return;
    }
    progress.advance(to - from);
    Vector column = keys.column(key);
    long inversion = order.isDescending(key) ? -1 : 0;
    readWords(column, depth, inversion, from, to);
    radix.sort(from, to);
    if (key == keys.columns().size() - 1
        && (column instanceof LongVector || column instanceof DoubleVector)) {
      return;
    }
    for (int start = from, end = from + 1; start < to; start = end++) {
      while (end < to && words[end] == words[start]) {
        end++;
      }
      if (end - start == 1) {
        continue;
      }
      if (hasWordAfter(column, depth, words[start] ^ inversion)) {
        sortByWord(key, depth + 1, start, end);
      } else {
        sortByKey(key + 1, start, end);
      }
    }
  }

  private static boolean hasWordAfter(Vector column, int depth, long word) {
    return column instanceof TextVector
        ? (word & 0xFF) > TEXT_BYTES
        : column instanceof WideVector && depth == 0;
  }

  private void readWords(Vector column, int depth, long inversion, int from, int to) {
    if (column instanceof LongVector longs) {
      long[] values = longs.values();
      for (int i = from; i < to; i++) {
        words[i] = values[rows[i]] ^ inversion;
      }
    } else if (column instanceof DoubleVector doubles) {
      for (int i = from; i < to; i++) {
        words[i] = doubles.orderedBits(rows[i]) ^ inversion;
      }
    } else if (column instanceof WideVector wide) {
      for (int i = from; i < to; i++) {
        words[i] = (depth == 0 ? wide.major(rows[i]) : wide.minor(rows[i])) ^ inversion;
      }
    } else {
      readTextWords((TextVector) column, depth * TEXT_BYTES, inversion, from, to);
    }
  }

  private void readTextWords(TextVector texts, int skipped, long inversion, int from, int to) {
    int[] offsets = texts.offsets();
    for (int i = from; i < to; i++) {
      int at = offsets[rows[i]] + skipped;
      int left = offsets[rows[i] + 1] - at;
      long word = texts.word(at, Math.min(left, TEXT_BYTES)) | Math.min(left, TEXT_BYTES + 1);
      // Bytes are unsigned, and words are not.
      words[i] = word ^ Long.MIN_VALUE ^ inversion;
    }
  }

  private void mergeSort(int key, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(key, from, middle);
    mergeSort(key, middle, to);
    if (isInOrder(key, rows[middle - 1], rows[middle])) {
      return;
    }
    System.arraycopy(rows, from, spareRows, from, middle - from);
    for (int at = from, left = from, right = middle; left < middle; at++) {
      boolean takesLeft = right == to || isInOrder(key, spareRows[left], rows[right]);
      rows[at] = takesLeft ? spareRows[left++] : rows[right++];
    }
  }

  private boolean isInOrder(int key, int first, int second) {
    progress.advance(1);
    return order.compareFrom(key, keys, first, keys, second) <= 0;
  }
}
