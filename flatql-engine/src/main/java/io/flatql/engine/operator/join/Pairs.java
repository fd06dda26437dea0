package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.expression.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Pairs of row numbers from two batches, where -1 is a row of NULLs. They are read as batches that
 * are bounded in rows and bytes.
 */
final class Pairs {
  private final HeldRows probe;
  private final HeldRows build;
  private final int capacity;
  private int[] probeRows;
  private int[] buildRows;
  private int count;
  private int position;

  Pairs(HeldRows probe, HeldRows build, int capacity) {
    this.probe = probe;
    this.build = build;
    this.capacity = capacity;
    probeRows = new int[Math.min(capacity, probe.rowCount() + build.rowCount())];
    buildRows = new int[probeRows.length];
  }

  private Pairs(HeldRows probe, int[] probeRows, HeldRows build, int[] buildRows, int count) {
    this.probe = probe;
    this.probeRows = probeRows;
    this.build = build;
    this.buildRows = buildRows;
    this.count = count;
    this.capacity = count;
  }

  static Pairs loneProbeRows(UnpairedRows lone, HeldRows probe, long[] matched, HeldRows build) {
    int[] rows = lone.rows(probe.rowCount(), matched);
    return new Pairs(lone.columns(probe, matched), rows, build, nullRows(rows.length), rows.length);
  }

  static Pairs loneBuildRows(UnpairedRows lone, HeldRows build, long[] matched, HeldRows probe) {
    int[] rows = lone.rows(build.rowCount(), matched);
    return new Pairs(probe, nullRows(rows.length), lone.columns(build, matched), rows, rows.length);
  }

  int count() {
    return count;
  }

  /** How many more can be added. */
  int room() {
    return capacity - count;
  }

  int[] probeRows() {
    return probeRows;
  }

  int[] buildRows() {
    return buildRows;
  }

  void add(int probeRow, int buildRow) {
    if (count == probeRows.length) {
      probeRows = Arrays.copyOf(probeRows, capacity);
      buildRows = Arrays.copyOf(buildRows, capacity);
    }
    probeRows[count] = probeRow;
    buildRows[count++] = buildRow;
  }

  void clear() {
    count = 0;
    position = 0;
  }

  /** The next unread pairs, or null if all have been read. */
  @Nullable Batch next(PairLayout layout, ExecutionOptions options) {
    if (position == count) {
      return null;
    }
    int size = Math.min(options.batchRows(), count - position);
    long bytesPerSide = options.batchBytes() / 2;
    size = build.widths().fitting(buildRows, position, size, bytesPerSide);
    size = probe.widths().fitting(probeRows, position, size, bytesPerSide);
    int from = position;
    position += size;
    return layout.gather(
        probe, Arrays.copyOfRange(probeRows, from, position),
        build, Arrays.copyOfRange(buildRows, from, position));
  }

  /** Keeps the pairs that pass a condition on the layout's columns. */
  void retain(Selection condition, PairLayout layout, ExecutionOptions options) {
    int kept = 0;
    for (Batch batch = next(layout, options); batch != null; batch = next(layout, options)) {
      int from = position - batch.rowCount();
      int[] passing = new int[batch.rowCount()];
      int passed = condition.select(batch, passing);
      for (int i = 0; i < passed; i++) {
        probeRows[kept] = probeRows[from + passing[i]];
        buildRows[kept++] = buildRows[from + passing[i]];
      }
    }
    count = kept;
    position = 0;
  }

  private static int[] nullRows(int count) {
    int[] rows = new int[count];
    Arrays.fill(rows, -1);
    return rows;
  }
}
