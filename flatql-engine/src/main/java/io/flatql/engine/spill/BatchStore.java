package io.flatql.engine.spill;

import io.flatql.engine.context.ExecutionContext;
import io.flatql.engine.memory.Reservation;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.vector.Batch;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Holds batches in order, to be read any number of times. */
public final class BatchStore implements AutoCloseable {
  private final List<SqlType> types;
  private final Reservation reservation;
  private final List<Batch> batches = new ArrayList<>();
  private long rowCount;
  private long byteSize;

  public BatchStore(List<SqlType> types, ExecutionContext context, String owner) {
    this.types = types;
    reservation = context.reserve(owner);
  }

  /** A store for rows that have already been refused memory. */
  public static BatchStore onDisk(List<SqlType> types, ExecutionContext context, String owner) {
    return new BatchStore(types, context, owner);
  }

  public List<SqlType> types() {
    return types;
  }

  public void add(Batch batch) {
    if (batch.rowCount() > 0) {
      reservation.grow(batch.retainedBytes());
      batches.add(batch);
      rowCount += batch.rowCount();
      byteSize += batch.byteSize();
    }
  }

  public long rowCount() {
    return rowCount;
  }

  public long byteSize() {
    return byteSize;
  }

  public boolean isInMemory() {
    return true;
  }

  public int batchCount() {
    return batches.size();
  }

  public Batch batch(int index) {
    return batches.get(index);
  }

  /** Reads from the first batch on. Closing the reader leaves the store open. */
  public Operator read(List<Symbol> layout) {
    return new StoreReader(this, layout, false);
  }

  /** Reads for the last time: closing the reader, or reaching its end, closes the store. */
  public Operator drain(List<Symbol> layout) {
    return new StoreReader(this, layout, true);
  }

  @Override
  public void close() {
    batches.clear();
    reservation.close();
  }
}
