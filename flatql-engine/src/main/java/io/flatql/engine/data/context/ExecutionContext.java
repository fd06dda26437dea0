package io.flatql.engine.data.context;

import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.Reservation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run of one statement. Closing it frees whatever its operators still hold. */
public final class ExecutionContext implements AutoCloseable {
  private final ExecutionOptions options;
  private final Cancellation cancellation;
  private final MemoryAccount memory;
  private final AtomicLong bytesOnDisk;
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();

  public ExecutionContext(ExecutionOptions options, Cancellation cancellation) {
    this(
        options,
        cancellation,
        new MemoryAccount(options.memory(), cancellation::check),
        new AtomicLong());
  }

  private ExecutionContext(
      ExecutionOptions options,
      Cancellation cancellation,
      MemoryAccount memory,
      AtomicLong bytesOnDisk) {
    this.bytesOnDisk = bytesOnDisk;
    this.options = options;
    this.cancellation = cancellation;
    this.memory = memory;
    cleanUps.push(memory::close);
  }

  /** A context for a part of the run that ends before the rest does. */
  public ExecutionContext nested() {
    return new ExecutionContext(options, cancellation, memory.nested(), bytesOnDisk);
  }

  public ExecutionOptions options() {
    return options;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** An empty reservation, for an owner such as "hash join". */
  public Reservation reserve(String owner) {
    return memory.reserve(owner);
  }

  /** Records that spill files grew or shrank, and returns their size in all. */
  public long addBytesOnDisk(long change) {
    return bytesOnDisk.addAndGet(change);
  }

  /** Adds a clean-up that does not throw. They run last first. */
  public synchronized void onClose(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  /** Drops a clean-up that is no longer needed. */
  public synchronized void forget(Runnable cleanUp) {
    cleanUps.remove(cleanUp);
  }

  @Override
  public void close() {
    // They run outside the lock, which their owners take while holding their own.
    for (Runnable cleanUp = nextCleanUp(); cleanUp != null; cleanUp = nextCleanUp()) {
      cleanUp.run();
    }
  }

  private synchronized @Nullable Runnable nextCleanUp() {
    return cleanUps.poll();
  }
}
