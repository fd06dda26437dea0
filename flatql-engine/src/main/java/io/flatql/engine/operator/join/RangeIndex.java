package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.sort.BinarySearch;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows candidates by the join's bands. The rows of each key are sorted by one of them. For each
 * band that wants a large value, the running maximum tells how many rows at the front must fail;
 * for each that wants a small one, the minimum from the back tells the same of the end. That is
 * exact for bounds on one value. A {@link ZoneMap} skips what other bands rule out in between.
 */
final class RangeIndex {
  private static final int SAMPLED_ROWS = 1024;
  private static final int SAMPLED_PROBES = 128;

  private final List<Band> bands;
  private final Batch bounds;
  private final int[] rows;
  // Per band and position, the row with the running extreme, or -1 while all were NULL.
  private final int[][] extremes;
  private @Nullable ZoneMap zones;

  private RangeIndex(
      List<Band> bands,
      Batch bounds,
      int sortedBy,
      int[] groupStarts,
      int[] rows,
      Cancellation cancellation) {
    this.bands = bands;
    this.bounds = bounds;
    this.rows = rows;
    long[] groups = new long[rows.length];
    for (int group = 0; groupStarts[group] < rows.length; group++) {
      Arrays.fill(groups, groupStarts[group], groupStarts[group + 1], group);
    }
    sortWithinGroups(groups, sortedBy, cancellation);
    extremes = new int[bands.size()][];
    for (int i = 0; i < extremes.length; i++) {
      cancellation.check();
      Vector values = bounds.column(i);
      extremes[i] =
          Inequality.of(bands.get(i).operator())
              .map(inequality -> runningExtremes(inequality, values, groups, rows))
              .orElseGet(() -> new int[0]);
    }
  }

  /**
   * Reorders the rows within each group, by the band that leaves the fewest candidates.
   *
   * @param probes the other side's operands in some of its rows
   */
  static RangeIndex of(
      List<Band> bands,
      Batch bounds,
      int[] groupStarts,
      int[] rows,
      Batch probes,
      Cancellation cancellation) {
    Map<List<Expr>, Integer> choices = new LinkedHashMap<>();
    for (int i = 0; i < bands.size(); i++) {
      if (bands.get(i).isInequality()) {
        choices.putIfAbsent(bands.get(i).left().inputs(), i);
      }
    }
    int best = choices.values().stream().findFirst().orElse(0);
    if (choices.size() > 1 && rows.length > SAMPLED_PROBES) {
      long fewest = Long.MAX_VALUE;
      for (int band : choices.values()) {
        int[] sample = sample(bounds.rowCount(), SAMPLED_ROWS);
        int[] oneGroup = {0, sample.length};
        long count =
            new RangeIndex(bands, bounds, band, oneGroup, sample, cancellation).trial(probes);
        best = count < fewest ? band : best;
        fewest = Math.min(fewest, count);
      }
    }
    return new RangeIndex(bands, bounds, best, groupStarts, rows, cancellation);
  }

  /** The memory that an index of these operands takes, its zone map included. */
  static long byteSize(Batch bounds, int positions) {
    return bounds.retainedBytes() + 2L * bounds.columns().size() * positions * Integer.BYTES;
  }

  void narrow(Candidates candidates, Batch probeBounds) {
    int[] starts = candidates.starts();
    int[] ends = candidates.ends();
    for (int i = 0; i < extremes.length; i++) {
      Inequality inequality = Inequality.of(bands.get(i).operator()).orElse(null);
      Vector values = probeBounds.column(i);
      for (int entry = 0; inequality != null && entry < candidates.count(); entry++) {
        int row = candidates.entries().row(entry);
        if (values.isNull(row)) {
          ends[entry] = starts[entry];
        } else if (inequality.isGreater()) {
          starts[entry] = turningPoint(i, inequality, values, row, starts[entry], ends[entry]);
        } else {
          ends[entry] = turningPoint(i, inequality, values, row, starts[entry], ends[entry]);
        }
      }
    }
  }

  /** The first position from {@code from} on that passes all bands with a row, or {@code to}. */
  int firstPassing(int from, int to, Batch probeBounds, int row) {
    if (zones == null) {
      zones = new ZoneMap(bands, bounds, rows);
    }
    return zones.first(from, to, probeBounds, row);
  }

  /** How many candidates are left to a sample of the probing rows. */
  private long trial(Batch probes) {
    int[] sample = sample(probes.rowCount(), SAMPLED_PROBES);
    Batch tried = probes.gather(sample, sample.length);
    int[] starts = new int[sample.length];
    int[] ends = new int[sample.length];
    Arrays.fill(ends, rows.length);
    narrow(new Candidates(new KeyEntries(tried, null), starts, ends, tried), tried);
    return IntStream.range(0, ends.length).mapToLong(i -> ends[i] - starts[i]).sum();
  }

  /** Rows are drawn at random, since a fixed step could fall in with a period of the data. */
  private static int[] sample(int rowCount, int most) {
    return rowCount <= most
        ? IntStream.range(0, rowCount).toArray()
        : new Random(rowCount).ints(most, 0, rowCount).toArray();
  }

  /** The first position at which a running maximum passes, or a running minimum fails. */
  private int turningPoint(
      int index, Inequality inequality, Vector values, int row, int from, int to) {
    Vector column = bounds.column(index);
    int[] extreme = extremes[index];
    return BinarySearch.first(
        from,
        to,
        position ->
            inequality.isGreater()
                == (extreme[position] >= 0
                    && inequality.holds(column.compareValues(extreme[position], values, row))));
  }

  private void sortWithinGroups(long[] groups, int band, Cancellation cancellation) {
    Vector group = new LongVector(ScalarType.INTEGER, rows.length, groups, null);
    Vector value = bounds.column(band).gather(rows, rows.length);
    // NULLs go to the end that the band cuts off.
    boolean nullsFirst =
        Inequality.of(bands.get(band).operator()).filter(Inequality::isGreater).isPresent();
    RowOrder order = RowOrder.ascending(2, nullsFirst);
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
