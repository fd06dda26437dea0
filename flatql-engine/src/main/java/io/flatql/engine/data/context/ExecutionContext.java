package io.flatql.engine.data.context;

import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.memory.StatementMemory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of one statement. Closing it frees whatever its operators still hold. */
public final class ExecutionContext implements AutoCloseable {
  private final ExecutionOptions options;
  private final Cancellation cancellation;
  private final MemoryAccount memory;
  private final AtomicLong bytesOnDisk;
  private final Set<Runnable> cleanUps = new LinkedHashSet<>();
  private volatile boolean holdsResult;

  /** A context for work that does not wait its turn among statements. */
  public ExecutionContext(ExecutionOptions options, Cancellation cancellation) {
    this(options, cancellation, StatementMemory.unqueued(options.memory()));
  }

  public ExecutionContext(
      ExecutionOptions options, Cancellation cancellation, StatementMemory memory) {
    this(options, cancellation, new MemoryAccount(memory, cancellation::check), new AtomicLong());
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

  /** Says that no row is handed out before the run ends, so that it can always start again. */
  public void holdResult() {
    holdsResult = true;
  }

  public boolean holdsResult() {
    return holdsResult;
  }

  /** An empty reservation, for an owner such as "hash join". */
  public Reservation reserve(String owner) {
    return memory.reserve(owner);
  }

  public MemoryAccount memory() {
    return memory;
  }

  /** Does work on this thread, holding its functions to this context's memory and time. */
  public <T extends @Nullable Object> T run(Supplier<T> work) {
    return new FunctionLimits(memory, cancellation).apply(work);
  }

  /** Records that spill files grew or shrank, and returns their size in all. */
  public long addBytesOnDisk(long change) {
    return bytesOnDisk.addAndGet(change);
  }

  /** Adds a clean-up that does not throw. They run last first. */
  public synchronized void onClose(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  /** Drops a clean-up that is no longer needed. */
  public synchronized void forget(Runnable cleanUp) {
    cleanUps.remove(cleanUp);
  }

  @Override
  public void close() {
    // They run outside the lock, which their owners take while holding their own.
    takeCleanUps().forEach(Runnable::run);
    memory.close();
  }

  private synchronized List<Runnable> takeCleanUps() {
    List<Runnable> lastFirst = new ArrayList<>(cleanUps);
    Collections.reverse(lastFirst);
    cleanUps.clear();
    return lastFirst;
  }
}
