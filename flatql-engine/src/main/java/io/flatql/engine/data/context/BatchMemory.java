package io.flatql.engine.data.context;

import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Counts the batch that one step of a plan last handed on. It has one thread. */
public final class BatchMemory implements AutoCloseable {
  /** The statement's starting charge covers a smaller batch. */
  private static final long GRAIN = 8 << 10;

  private final Reservation memory;
  private long counted;

  public BatchMemory(ExecutionContext context) {
    memory = context.reserve("working batch");
  }

  /** Counts a batch in place of the one before, and returns it. Null is the end of the step. */
  public @Nullable Batch count(@Nullable Batch batch) {
    long bytes = batch == null ? 0 : batch.byteSize() / GRAIN * GRAIN;
    // Batches of about one size leave the budget's lock alone.
    if (bytes > counted || bytes < counted / 2) {
      counted = bytes;
      memory.cover(bytes);
    }
    return batch;
  }

  @Override
  public void close() {
    counted = 0;
    memory.close();
  }
}
