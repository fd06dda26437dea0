package io.flatql.engine.operator.spill;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Collects batches for as long as memory is granted, then joins them into one. */
public final class RowBuffer implements AutoCloseable {
  private final List<SqlType> types;
  private final Reservation reservation;
  private final List<Batch> batches = new ArrayList<>();
  private final long[] columnBytes;
  private long bytes;
  private int rowCount;

  public RowBuffer(List<SqlType> types, Reservation reservation) {
    this.types = types;
    this.reservation = reservation;
    columnBytes = new long[types.size()];
  }

  /**
   * Adds a batch, and returns whether there is memory for it. If not, the buffer must be emptied
   * before more is added: this batch counts as the one that is being worked on.
   *
   * @param workingBytes what the owner will need to work on these rows, such as an index of them
   */
  public boolean add(Batch batch, long workingBytes) {
    batches.add(batch);
    rowCount += batch.rowCount();
    bytes += batch.retainedBytes() + workingBytes;
    long largestColumn = 0;
    for (int i = 0; i < columnBytes.length; i++) {
      columnBytes[i] += batch.column(i).byteSize();
      largestColumn = Math.max(largestColumn, columnBytes[i]);
    }
    // While the batches are joined, one column at a time exists twice.
    return reservation.tryResize(bytes + largestColumn);
  }

  public int rowCount() {
    return rowCount;
  }

  /** Empties the buffer. The memory stays reserved until it is added to again, or closed. */
  public List<Batch> takeBatches() {
    List<Batch> taken = new ArrayList<>(batches);
    batches.clear();
    Arrays.fill(columnBytes, 0);
    bytes = 0;
    rowCount = 0;
    return taken;
  }

  /**
   * Empties the buffer as {@link #takeBatches} does, into rows to gather from.
   *
   * @param needsVector the columns that will be read as vectors too
   */
  public HeldRows takeRows(IntPredicate needsVector, Cancellation cancellation) {
    int rows = rowCount;
    Deque<List<Vector>> parts = byColumn(takeBatches());
    IntFunction<List<Vector>> nextColumn =
        column -> {
          cancellation.check();
          return parts.remove();
        };
    return HeldRows.of(types, nextColumn, needsVector, rows);
  }

  /** Gives back what is reserved beyond the bytes that the owner still holds. */
  public void keepOnly(long held) {
    reservation.shrink(Math.max(0, reservation.size() - held));
  }

  @Override
  public void close() {
    takeBatches();
    reservation.close();
  }

  private Deque<List<Vector>> byColumn(List<Batch> taken) {
    Deque<List<Vector>> parts = new ArrayDeque<>();
    for (int i = 0; i < types.size(); i++) {
      int column = i;
      parts.add(Items.map(taken, batch -> batch.column(column)));
    }
    taken.clear();
    return parts;
  }
}
