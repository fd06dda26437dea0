package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.sort.Bisection;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.List;

/**
 * Narrows candidates by the join's inequalities. The rows of each key are sorted by the first one.
 * For each that wants a large value, the running maximum tells how many rows at the front must
 * fail; for each that wants a small one, the minimum from the back tells the same of the end. That
 * is exact for bounds on one value, and close for intervals that seldom overlap.
 */
final class RangeIndex {
  private final List<Inequality> inequalities;
  private final Batch bounds;
  // Per inequality and position, the row with the running extreme, or -1 while all were NULL.
  private final int[][] extremes;

  /** Reorders the rows within each group. */
  RangeIndex(HashJoinPlan plan, HeldRows block, int[] groupStarts, int[] rows) {
    inequalities = plan.build().inequalities();
    bounds = plan.build().bounds(block);
    long[] groups = new long[rows.length];
    for (int group = 0; groupStarts[group] < rows.length; group++) {
      Arrays.fill(groups, groupStarts[group], groupStarts[group + 1], group);
    }
    sortWithinGroups(groups, rows, plan.context().cancellation());
    extremes = new int[inequalities.size()][];
    for (int i = 0; i < extremes.length; i++) {
      plan.context().cancellation().check();
      extremes[i] = runningExtremes(inequalities.get(i), bounds.column(i), groups, rows);
    }
  }

  long byteSize() {
    return bounds.retainedBytes() + (long) extremes.length * extremes[0].length * Integer.BYTES;
  }

  void narrow(Candidates candidates, Batch probeBounds) {
    int[] starts = candidates.starts();
    int[] ends = candidates.ends();
    for (int i = 0; i < extremes.length; i++) {
      Vector values = probeBounds.column(i);
      for (int entry = 0; entry < candidates.count(); entry++) {
        int row = candidates.entries().row(entry);
        if (values.isNull(row)) {
          ends[entry] = starts[entry];
        } else if (inequalities.get(i).isGreater()) {
          starts[entry] = turningPoint(i, values, row, starts[entry], ends[entry]);
        } else {
          ends[entry] = turningPoint(i, values, row, starts[entry], ends[entry]);
        }
      }
    }
  }

  /** The first position at which a running maximum passes, or a running minimum fails. */
  private int turningPoint(int index, Vector values, int row, int from, int to) {
    Inequality inequality = inequalities.get(index);
    Vector column = bounds.column(index);
    int[] extreme = extremes[index];
    return Bisection.first(
        from,
        to,
        position ->
            inequality.isGreater()
                == (extreme[position] >= 0
                    && inequality.holds(column.compareValues(extreme[position], values, row))));
  }

  private void sortWithinGroups(long[] groups, int[] rows, Cancellation cancellation) {
    Vector group = new LongVector(ScalarType.INTEGER, rows.length, groups, null);
    Vector value = bounds.column(0).gather(rows, rows.length);
    // NULLs go to the end that the first inequality cuts off.
    RowOrder order = RowOrder.ascending(2, inequalities.get(0).isGreater());
    int[] sorted = order.sort(new Batch(List.of(group, value), rows.length), cancellation);
    Arrays.setAll(sorted, position -> rows[sorted[position]]);
    System.arraycopy(sorted, 0, rows, 0, rows.length);
  }

  private static int[] runningExtremes(
      Inequality inequality, Vector values, long[] groups, int[] rows) {
    int[] extremes = new int[rows.length];
    int step = inequality.isGreater() ? 1 : -1;
    int best = -1;
    for (int i = 0, position = step > 0 ? 0 : rows.length - 1;
        i < rows.length;
        i++, position += step) {
      if (i > 0 && groups[position] != groups[position - step]) {
        best = -1;
      }
      int row = rows[position];
      if (!values.isNull(row)
          && (best < 0 || inequality.holds(values.compareValues(row, values, best)))) {
        best = row;
      }
      extremes[position] = best;
    }
    return extremes;
  }
}
