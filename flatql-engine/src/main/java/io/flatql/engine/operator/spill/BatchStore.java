package io.flatql.engine.operator.spill;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds batches in order, to be read any number of times. They stay on the heap as they are until
 * the budget refuses one, and then all go to a spill file.
 */
public final class BatchStore implements AutoCloseable {
  private final List<SqlType> types;
  private final ExecutionContext context;
  private final Reservation reservation;
  private final SpillFile file;
  private final Runnable cleanUp = this::close;
  private final List<Batch> inMemory = new ArrayList<>();
  private final List<Long> filePositions = new ArrayList<>();
  private volatile boolean spilled;
  private boolean closed;
  private int batchCount;
  private long rowCount;
  private long byteSize;

  /** An empty store, for an owner such as "window". */
  public BatchStore(List<SqlType> types, ExecutionContext context, String owner) {
    this(types, context, owner, new SpillFile(context, owner), false);
  }

  BatchStore(
      List<SqlType> types,
      ExecutionContext context,
      String owner,
      SpillFile file,
      boolean spilled) {
    this.types = types;
    this.context = context;
    this.file = file;
    this.spilled = spilled;
    reservation = context.reserve(owner);
    file.join();
    context.onClose(cleanUp);
  }

  /** A store for rows that have already been refused memory. */
  public static BatchStore onDisk(List<SqlType> types, ExecutionContext context, String owner) {
    return new BatchStore(types, context, owner, new SpillFile(context, owner), true);
  }

  public List<SqlType> types() {
    return types;
  }

  /** Adds a batch, unless it is empty. */
  public void add(Batch batch) {
    if (batch.rowCount() > 0) {
      // Reserving may wait, which would pin a virtual thread that held this monitor.
      add(batch, !spilled && reservation.tryGrow(batch.retainedBytes()));
    }
  }

  private synchronized void add(Batch batch, boolean isReserved) {
    checkOpen();
    if (!isReserved) {
      spill();
    }
    if (spilled) {
      write(batch);
    } else {
      inMemory.add(batch);
    }
    batchCount++;
    rowCount += batch.rowCount();
    byteSize += batch.byteSize();
  }

  public synchronized long rowCount() {
    return rowCount;
  }

  /** The memory that the rows would take as batches. */
  public synchronized long byteSize() {
    return byteSize;
  }

  public synchronized int batchCount() {
    return batchCount;
  }

  public synchronized Batch batch(int index) {
    checkOpen();
    return spilled ? file.read(filePositions.get(index), types) : inMemory.get(index);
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
  public synchronized void close() {
    if (!closed) {
      closed = true;
      releaseMemory();
      filePositions.clear();
      file.leave();
      context.forget(cleanUp);
    }
  }

  private void checkOpen() {
    context.cancellation().check();
    if (closed) {
      throw new QueryException(ErrorCode.CANCELLED, "The statement was closed");
    }
  }

  private void spill() {
    inMemory.forEach(this::write);
    spilled = true;
    releaseMemory();
  }

  private void write(Batch batch) {
    context.cancellation().check();
    filePositions.add(file.write(batch, types));
  }

  private void releaseMemory() {
    inMemory.clear();
    reservation.close();
  }
}
