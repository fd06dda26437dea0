package io.flatql.engine.operator.join;

import io.flatql.engine.operator.sort.Bisection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The search for the nearest right row that passes the residual condition, for some rows of one
 * left batch. It walks back from each row's nearest candidate, a right batch at a time.
 */
final class AsofSearch {
  private static final int NONE = -1;

  private final SortedBatch left;
  private final AsofRightSide right;
  private final PairFilter filter;
  private final boolean keepsUnmatched;
  private final int batchRows;
  private int rightNumber;
  // The left rows that are still searching, and the next right row for each to try.
  private final int[] searching;
  private final int[] candidates;
  private int count;

  AsofSearch(
      SortedBatch left,
      int capacity,
      AsofRightSide right,
      PairFilter filter,
      boolean keepsUnmatched,
      int batchRows) {
    this.left = left;
    this.right = right;
    this.filter = filter;
    this.keepsUnmatched = keepsUnmatched;
    this.batchRows = batchRows;
    rightNumber = right.windowNumber();
    searching = new int[capacity];
    candidates = new int[capacity];
  }

  /** Adds a left row, with the last row of the window before it, or -1 if it can match nothing. */
  void add(int row, int nearest) {
    searching[count] = row;
    candidates[count++] = nearest;
  }

  /** The rows that the next right batch decides, or null once all are decided. */
  @Nullable Pairs next() {
    if (count == 0) {
      return null;
    }
    SortedBatch batch = right.batch(rightNumber);
    if (rightNumber < right.windowNumber()) {
      Arrays.fill(candidates, 0, count, batch.rowCount() - 1);
    }
    Pairs decided = new Pairs(left.rows(), batch.rows(), count);
    if (filter.passesAll()) {
      chooseNearest(batch, decided);
    } else {
      walkBack(batch, decided);
    }
    right.recordChosen(rightNumber--, decided);
    return decided;
  }

  private void chooseNearest(SortedBatch batch, Pairs decided) {
    for (int i = 0; i < count; i++) {
      decide(searching[i], hasCandidate(i, batch) ? candidates[i] : NONE, decided);
    }
    count = 0;
  }

  private void walkBack(SortedBatch batch, Pairs decided) {
    int[] groupStarts = new int[count];
    for (int i = 0; i < count; i++) {
      int row = searching[i];
      if (hasCandidate(i, batch)) {
        groupStarts[i] =
            Bisection.first(0, candidates[i], other -> left.hasSameKey(row, batch, other));
      } else {
        groupStarts[i] = Integer.MAX_VALUE;
      }
    }
    int[] found = findMatches(batch, groupStarts);
    int undecided = 0;
    for (int i = 0; i < count; i++) {
      int row = searching[i];
      if (found[row] == NONE && groupStarts[i] == 0 && rightNumber > 0) {
        searching[undecided++] = row;
      } else {
        decide(row, found[row], decided);
      }
    }
    count = undecided;
  }

  /** Each left row's nearest match in the batch. Every round tries twice as many candidates. */
  private int[] findMatches(SortedBatch batch, int[] groupStarts) {
    int[] found = new int[left.rowCount()];
    Arrays.fill(found, NONE);
    Pairs tried = new Pairs(left.rows(), batch.rows(), batchRows);
    boolean untried = true;
    for (int stride = 1; untried; stride = Math.min(2 * stride, batchRows)) {
      untried = false;
      for (int i = 0; i < count; i++) {
        for (int step = 0;
            step < stride && found[searching[i]] == NONE && candidates[i] >= groupStarts[i];
            step++) {
          untried = true;
          tried.add(searching[i], candidates[i]--);
          if (tried.room() == 0) {
            test(tried, found);
          }
        }
      }
      test(tried, found);
    }
    return found;
  }

  private void test(Pairs tried, int[] found) {
    filter.apply(tried);
    for (int i = 0; i < tried.count(); i++) {
      int row = tried.probeRows()[i];
      found[row] = Math.max(found[row], tried.buildRows()[i]);
    }
    tried.clear();
  }

  private boolean hasCandidate(int index, SortedBatch batch) {
    return candidates[index] != NONE && left.hasSameKey(searching[index], batch, candidates[index]);
  }

  private void decide(int row, int match, Pairs decided) {
    if (match != NONE || keepsUnmatched) {
      decided.add(row, match);
    }
  }
}
