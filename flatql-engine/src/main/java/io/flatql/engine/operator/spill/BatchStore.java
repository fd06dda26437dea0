package io.flatql.engine.operator.spill;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.arrow.OffHeapBatch;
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
 * Holds batches in order, to be read any number of times. The first few stay on the heap as they
 * are, so that a small statement never starts Arrow. Later ones are Arrow record batches off the
 * heap. Once the budget refuses one, all go to a spill file.
 */
public final class BatchStore implements AutoCloseable {
  private static final long HEAP_ALLOWANCE = 8 << 20;

  private final List<SqlType> types;
  private final ExecutionContext context;
  private final Reservation reservation;
  private final SpillFile file;
  private final Runnable cleanUp = this::close;
  // In memory, the batches on the heap come first.
  private final List<Batch> onHeap = new ArrayList<>();
  private final List<OffHeapBatch> offHeap = new ArrayList<>();
  private final List<Long> filePositions = new ArrayList<>();
  private boolean spilled;
  private boolean holdsResources;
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
  }

  /** A store for rows that have already been refused memory. */
  public static BatchStore onDisk(List<SqlType> types, ExecutionContext context, String owner) {
    return new BatchStore(types, context, owner, new SpillFile(context, owner), true);
  }

  public List<SqlType> types() {
    return types;
  }

  /** Adds a batch, unless it is empty. */
  public synchronized void add(Batch batch) {
    if (batch.rowCount() == 0) {
      return;
    }
    checkOpen();
    if (!spilled && !tryKeep(batch)) {
      spill();
    }
    if (spilled) {
      write(batch);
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
    if (spilled) {
      return file.read(filePositions.get(index), types);
    }
    return index < onHeap.size() ? onHeap.get(index) : offHeap.get(index - onHeap.size()).toBatch();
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
      if (holdsResources) {
        context.forget(cleanUp);
      }
    }
  }

  private void checkOpen() {
    context.cancellation().check();
    if (closed) {
      throw new QueryException(ErrorCode.CANCELLED, "The statement was closed");
    }
  }

  private boolean tryKeep(Batch batch) {
    long bytes = batch.retainedBytes();
    if (offHeap.isEmpty() && reservation.size() + bytes <= HEAP_ALLOWANCE) {
      return reservation.tryGrow(bytes) && onHeap.add(batch);
    }
    long before = reservation.size();
    if (!ArrowMemory.hasRoomFor(bytes) || !reservation.tryGrow(bytes)) {
      return false;
    }
    closeWithStatement();
    OffHeapBatch copy = OffHeapBatch.copyOf(batch, types);
    if (reservation.tryResize(before + copy.byteSize())) {
      return offHeap.add(copy);
    }
    copy.close();
    return false;
  }

  private void spill() {
    onHeap.forEach(this::write);
    offHeap.forEach(this::write);
    spilled = true;
    releaseMemory();
  }

  private void write(Batch batch) {
    try (OffHeapBatch copy = OffHeapBatch.copyOf(batch, types)) {
      write(copy);
    }
  }

  private void write(OffHeapBatch batch) {
    context.cancellation().check();
    closeWithStatement();
    filePositions.add(file.write(batch));
  }

  /** The garbage collector frees neither files nor Arrow's buffers. */
  private void closeWithStatement() {
    if (!holdsResources) {
      holdsResources = true;
      context.onClose(cleanUp);
    }
  }

  private void releaseMemory() {
    onHeap.clear();
    for (OffHeapBatch batch : offHeap) {
      batch.close();
    }
    offHeap.clear();
    reservation.close();
  }
}
