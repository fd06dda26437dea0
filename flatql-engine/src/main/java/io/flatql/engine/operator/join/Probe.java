package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import org.jspecify.annotations.Nullable;

/** The search for the matches of one probe batch in one build block. */
final class Probe {
  /** The bands are consulted once for so many candidates, as testing pairs in bulk is cheaper. */
  private static final int RUN = 16;

  private final HashJoinPlan plan;
  private final BuildBlock block;
  private final HeldRows rows;
  private final long[] matched;
  private final Batch batch;
  private final boolean isLastBlock;
  private final Pairs pairs;
  private int path;
  private JoinIndex index;
  private Candidates candidates;
  private int entry;
  private int settledRows;

  /**
   * Looks the rows up.
   *
   * @param matched the rows that earlier blocks matched, to which this block's are added
   */
  Probe(HashJoinPlan plan, BuildBlock block, Batch rows, long[] matched, boolean isLastBlock) {
    this.plan = plan;
    this.block = block;
    this.rows = HeldRows.of(rows);
    this.matched = matched;
    this.isLastBlock = isLastBlock;
    batch = rows;
    index = block.indexes().get(0);
    candidates = index.candidates(rows, this.rows);
    pairs = plan.newPairs(this.rows, block.rows());
  }

  long[] matched() {
    return matched;
  }

  /**
   * The next part of the output, perhaps empty and valid until the next call, or null at the end.
   */
  @Nullable Pairs next() {
    while (entry == candidates.count()) {
      if (isLastPath()) {
        return null;
      }
      index = block.indexes().get(++path);
      candidates = index.candidates(batch, rows);
      entry = 0;
    }
    if (plan.kind().outputsRight()) {
      return nextMatches();
    }
    if (plan.probe().lone() == UnpairedRows.NONE) {
      findFirstMatchOfBuildRows();
    } else {
      findFirstMatchOfProbeRows();
    }
    entry = candidates.count();
    pairs.clear();
    return givesLoneRows()
        ? Pairs.loneProbeRows(plan.probe().lone(), rows, matched, block.rows())
        : pairs;
  }

  private boolean isLastPath() {
    return path == block.indexes().size() - 1;
  }

  private boolean givesLoneRows() {
    return isLastBlock && isLastPath() && plan.probe().lone() != UnpairedRows.NONE;
  }

  private Pairs nextMatches() {
    pairs.clear();
    int[] starts = candidates.starts();
    int[] ends = candidates.ends();
    int at = entry;
    while (at < starts.length && (starts[at] == ends[at] || take(at, pairs.room()))) {
      at++;
    }
    entry = at;
    test();
    return givesLoneRows() ? withUnmatchedRows() : pairs;
  }

  /** Pairs an entry with up to {@code most} of its candidates, and says whether that was all. */
  private boolean take(int taken, int most) {
    int row = candidates.entries().row(taken);
    int position = candidates.starts()[taken];
    int end = candidates.ends()[taken];
    int wanted = most;
    while (wanted > 0 && position < end) {
      position = index.firstAllowed(candidates, taken, position);
      int run = Math.min(Math.min(wanted, RUN), end - position);
      for (int i = 0; i < run; i++) {
        pairs.add(row, position++);
      }
      wanted -= run;
    }
    candidates.starts()[taken] = position;
    return position == end;
  }

  /** Turns pairs of a row and a position in the index into the pairs of rows that match. */
  private void test() {
    index.toRows(pairs.buildRows(), pairs.count());
    index.filter().apply(pairs);
    plan.probe().recordMatches(pairs.probeRows(), pairs.count(), matched);
    plan.build().recordMatches(pairs.buildRows(), pairs.count(), block.matched());
  }

  /** The matches, and in their places among them the rows that are now known to have none. */
  private Pairs withUnmatchedRows() {
    int settled = entry < candidates.count() ? candidates.entries().row(entry) : rows.rowCount();
    Pairs all = new Pairs(rows, block.rows(), pairs.count() + settled - settledRows);
    for (int i = 0; i < pairs.count(); i++) {
      settle(pairs.probeRows()[i], all);
      all.add(pairs.probeRows()[i], pairs.buildRows()[i]);
    }
    settle(settled, all);
    return all;
  }

  private void settle(int end, Pairs output) {
    for (; settledRows < end; settledRows++) {
      if (!Validity.get(matched, settledRows)) {
        output.add(settledRows, -1);
      }
    }
  }

  /** Tries twice as many candidates in each round, so an early match spares the rest. */
  private void findFirstMatchOfProbeRows() {
    boolean undecided = true;
    for (long stride = 1; undecided; stride *= 2) {
      undecided = false;
      for (int i = 0; i < candidates.count(); i++) {
        if (!Validity.get(matched, candidates.entries().row(i))) {
          undecided |= !take(i, (int) Math.min(stride, pairs.room()));
          testIfFull();
        }
      }
      test();
      pairs.clear();
      stride = Math.min(stride, plan.context().options().batchRows());
    }
  }

  private void findFirstMatchOfBuildRows() {
    for (int i = 0; i < candidates.count(); i++) {
      int row = candidates.entries().row(i);
      int end = candidates.ends()[i];
      int position = index.nextUnmatched(candidates.starts()[i], end, block.matched());
      while (position < end) {
        int allowed = index.firstAllowed(candidates, i, position);
        if (allowed == position) {
          pairs.add(row, position);
          testIfFull();
        }
        position = index.nextUnmatched(Math.max(allowed, position + 1), end, block.matched());
      }
    }
    test();
  }

  private void testIfFull() {
    if (pairs.room() == 0) {
      test();
      pairs.clear();
    }
  }
}
