package io.flatql.engine.data.vector;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Immutable rows, as one vector of {@code rowCount} values per column. There may be no columns. */
public record Batch(List<Vector> columns, int rowCount) {
  private static final int OBJECT_BYTES = 64;

  public static Batch empty(List<SqlType> types) {
    return concat(types, List.of());
  }

  /** The rows of all the batches, in one. */
  public static Batch concat(List<SqlType> types, List<Batch> batches) {
    if (batches.size() == 1) {
      return batches.get(0);
    }
    int rows = Math.toIntExact(batches.stream().mapToLong(Batch::rowCount).sum());
    List<Vector> columns = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      int column = i;
      columns.add(Vector.concat(types.get(i), Items.map(batches, batch -> batch.column(column))));
    }
    return new Batch(columns, rows);
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  /** The given rows, in that order. Row -1 is all NULL. */
  public Batch gather(int[] rows, int count) {
    return new Batch(Items.map(columns, column -> column.gather(rows, count)), count);
  }

  public Batch slice(int from, int count) {
    return new Batch(Items.map(columns, column -> column.slice(from, count)), count);
  }

  /** The same rows with more columns after these. */
  public Batch append(List<Vector> more) {
    return new Batch(Items.concat(columns, more), rowCount);
  }

  /** The same rows with only the given columns. */
  public Batch select(int[] positions) {
    return new Batch(Arrays.stream(positions).mapToObj(columns::get).toList(), rowCount);
  }

  /** The memory that holding on to the batch takes, spare capacity included. */
  public long retainedBytes() {
    long size = OBJECT_BYTES;
    for (Vector column : columns) {
      size += column.retainedBytes();
    }
    return size;
  }

  /** The memory that the rows take. */
  public long byteSize() {
    long size = 0;
    for (Vector column : columns) {
      size += column.byteSize();
    }
    return size;
  }
}
