package io.flatql.engine.data.vector;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The rows of many batches, to be gathered by row number. Text that is only gathered stays in the
 * arrays it came in: a busy heap may have room for a huge array, yet no gap that is wide enough.
 */
public final class HeldRows {
  // Each column is in one of the two.
  private final Map<Integer, Vector> joined;
  private final Map<Integer, TextParts> split;
  private final RowWidths widths;
  private final int rowCount;

  private HeldRows(
      Map<Integer, Vector> joined, Map<Integer, TextParts> split, RowWidths widths, int rowCount) {
    this.joined = joined;
    this.split = split;
    this.widths = widths;
    this.rowCount = rowCount;
  }

  public static HeldRows of(Batch batch) {
    Map<Integer, Vector> joined = new HashMap<>();
    batch.columns().forEach(column -> joined.put(joined.size(), column));
    return new HeldRows(joined, Map.of(), new RowWidths(batch), batch.rowCount());
  }

  /**
   * Joins columns one at a time.
   *
   * @param parts gives the vectors of each column once, and should then let go of them
   * @param needsVector the columns that {@link #column} will be asked for
   */
  public static HeldRows of(
      List<SqlType> types,
      IntFunction<List<Vector>> parts,
      IntPredicate needsVector,
      int rowCount) {
    Map<Integer, Vector> joined = new HashMap<>();
    Map<Integer, TextParts> split = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      List<Vector> vectors = parts.apply(i);
      if (types.get(i) == ScalarType.VARCHAR && vectors.size() > 1 && !needsVector.test(i)) {
        split.put(i, new TextParts(vectors));
      } else {
        joined.put(i, Vector.concat(types.get(i), vectors));
      }
    }
    return new HeldRows(joined, split, new RowWidths(joined.values(), split.values()), rowCount);
  }

  public int rowCount() {
    return rowCount;
  }

  public RowWidths widths() {
    return widths;
  }

  public Vector column(int index) {
    return Objects.requireNonNull(joined.get(index));
  }

  /** The given columns of all the rows. */
  public Batch select(List<Integer> columns) {
    return new Batch(Items.map(columns, this::column), rowCount);
  }

  /** The same rows with one more column of a fixed width. */
  public HeldRows append(Vector column) {
    Map<Integer, Vector> more = new HashMap<>(joined);
    more.put(joined.size() + split.size(), column);
    return new HeldRows(more, split, widths, rowCount);
  }

  /** One column of the given rows, in that order. Row -1 is NULL. */
  public Vector gather(int column, int[] rows) {
    TextParts parts = split.get(column);
    return parts == null
        ? column(column).gather(rows, rows.length)
        : parts.gather(rows, rows.length);
  }

  public Batch gather(int[] rows) {
    return new Batch(
        IntStream.range(0, joined.size() + split.size())
            .mapToObj(column -> gather(column, rows))
            .toList(),
        rows.length);
  }

  public long retainedBytes() {
    return joined.values().stream().mapToLong(Vector::retainedBytes).sum()
        + split.values().stream().mapToLong(TextParts::retainedBytes).sum();
  }
}
