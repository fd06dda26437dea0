package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.sort.BinarySearch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The search for the nearest right rows that pass the residual condition, for some rows of one left
 * batch. It walks back from each row's nearest candidate, a right batch at a time, in sweeps over
 * the left rows that each try twice as many candidates as the last.
 */
final class AsofSearch {
  private static final int NONE = -1;

  /** Most rows match at once, so a batch is indexed by the bands only for sweeps this long. */
  private static final int INDEXED_STRIDE = 4;

  private final AsofPlan plan;
  private final SortedBatch left;
  private final @Nullable Batch leftBounds;
  private final AsofRightSide right;
  private final PairFilter filter;
  private final boolean keepsUnmatched;
  private final int batchRows;
  // The left rows that are still searching, and the next and the last right row for each to try.
  private final int[] searching;
  private final int[] candidates;
  private final int[] keyStarts;
  private int count;
  // Per left row, how many matches it has been given.
  private final long[] found;
  private int rightNumber;
  private @Nullable SortedBatch batch;
  private @Nullable ZoneMap zones;
  private int stride;
  private int sweepPosition;
  private boolean sweepTriedAny;

  /**
   * A search for at most {@code capacity} rows.
   *
   * @param leftBounds the left batch's operands of the bands, if they can narrow the search
   */
  AsofSearch(
      AsofPlan plan,
      SortedBatch left,
      @Nullable Batch leftBounds,
      int capacity,
      AsofRightSide right,
      PairFilter filter,
      boolean keepsUnmatched,
      int batchRows) {
    this.plan = plan;
    this.left = left;
    this.leftBounds = leftBounds;
    this.right = right;
    this.filter = filter;
    this.keepsUnmatched = keepsUnmatched;
    this.batchRows = batchRows;
    rightNumber = right.windowNumber();
    searching = new int[capacity];
    candidates = new int[capacity];
    keyStarts = new int[capacity];
    found = new long[plan.looksBack() ? left.rowCount() : 0];
  }

  /** Adds a left row, with the last row of the window before it, or -1 if it can match nothing. */
  void add(int row, int nearest) {
    searching[count] = row;
    candidates[count++] = nearest;
  }

  /** The next part of the output, perhaps empty, or null once all rows are decided. */
  @Nullable Pairs next() {
    if (count == 0) {
      return null;
    } else if (!plan.looksBack()) {
      return chooseNearest(right.window());
    }
    SortedBatch rows = batch == null ? enterBatch() : batch;
    if (sweepPosition == count) {
      if (!sweepTriedAny) {
        return leaveBatch(rows);
      }
      startSweep(Math.min(2 * stride, Math.max(batchRows, INDEXED_STRIDE)), rows);
    }
    return sweep(rows);
  }

  private Pairs chooseNearest(SortedBatch rows) {
    Pairs decided = new Pairs(left.rows(), rows.rows(), count);
    for (int i = 0; i < count; i++) {
      if (hasCandidate(i, rows)) {
        decided.add(searching[i], candidates[i]);
      } else if (keepsUnmatched) {
        decided.add(searching[i], NONE);
      }
    }
    count = 0;
    right.recordChosen(rightNumber, decided);
    return decided;
  }

  private SortedBatch enterBatch() {
    SortedBatch rows = right.batch(rightNumber);
    boolean isEarlier = rightNumber < right.windowNumber();
    if (isEarlier) {
      Arrays.fill(candidates, 0, count, rows.rowCount() - 1);
    }
    for (int i = 0; i < count; i++) {
      int row = searching[i];
      keyStarts[i] =
          hasCandidate(i, rows)
              ? BinarySearch.first(0, candidates[i], other -> left.hasSameKey(row, rows, other))
              : Integer.MAX_VALUE;
    }
    batch = rows;
    zones = null;
    startSweep(isEarlier ? INDEXED_STRIDE : 1, rows);
    return rows;
  }

  private void startSweep(int newStride, SortedBatch rows) {
    stride = newStride;
    sweepPosition = 0;
    sweepTriedAny = false;
    if (zones == null && stride >= INDEXED_STRIDE && leftBounds != null) {
      zones = right.zones(rows);
    }
  }

  /** Tries the next batch of pairs, and returns the matches that are still wanted. */
  private Pairs sweep(SortedBatch rows) {
    Pairs tried = new Pairs(left.rows(), rows.rows(), batchRows);
    for (; sweepPosition < count && tried.room() > 0; sweepPosition++) {
      long wanted = plan.count() - found[searching[sweepPosition]];
      if (wanted > 0) {
        take(sweepPosition, (int) Math.min(Math.max(wanted, stride), tried.room()), tried);
      }
    }
    sweepTriedAny |= tried.count() > 0;
    filter.apply(tried);
    Pairs matches = new Pairs(left.rows(), rows.rows(), tried.count());
    for (int i = 0; i < tried.count(); i++) {
      int row = tried.probeRows()[i];
      if (found[row] < plan.count()) {
        found[row]++;
        matches.add(row, tried.buildRows()[i]);
      }
    }
    right.recordChosen(rightNumber, matches);
    return matches;
  }

  private void take(int index, int most, Pairs tried) {
    int row = searching[index];
    for (int taken = 0; taken < most && candidates[index] >= keyStarts[index]; taken++) {
      if (zones != null && leftBounds != null) {
        candidates[index] = zones.last(candidates[index], keyStarts[index], leftBounds, row);
      }
      if (candidates[index] >= keyStarts[index]) {
        tried.add(row, candidates[index]--);
      }
    }
  }

  /** Keeps the rows that the batch before may match, and returns those that have no match. */
  private Pairs leaveBatch(SortedBatch rows) {
    Pairs unmatched = new Pairs(left.rows(), rows.rows(), count);
    int undecided = 0;
    for (int i = 0; i < count; i++) {
      int row = searching[i];
      if (found[row] < plan.count()
          && keyStarts[i] == 0
          && rightNumber > 0
          && (leftBounds == null || right.mayPassUpTo(rightNumber - 1, leftBounds, row))) {
        searching[undecided++] = row;
      } else if (found[row] == 0 && keepsUnmatched) {
        unmatched.add(row, NONE);
      }
    }
    count = undecided;
    rightNumber--;
    batch = null;
    return unmatched;
  }

  private boolean hasCandidate(int index, SortedBatch rows) {
    return candidates[index] != NONE && left.hasSameKey(searching[index], rows, candidates[index]);
  }
}
