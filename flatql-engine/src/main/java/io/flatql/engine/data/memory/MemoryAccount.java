package io.flatql.engine.data.memory;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** All that one statement has reserved, so that its end gives everything back. Thread-safe. */
public final class MemoryAccount implements AutoCloseable {
  /** A stream that nobody reads may never give its memory back. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final MemoryBudget budget;
  private final Runnable cancellationCheck;
  private final AtomicLong statementSize;
  private long size;
  private boolean closed;

  /** An empty account, whose waits for memory end when the check throws. */
  public MemoryAccount(MemoryBudget budget, Runnable cancellationCheck) {
    this(budget, cancellationCheck, new AtomicLong());
  }

  private MemoryAccount(MemoryBudget budget, Runnable cancellationCheck, AtomicLong statementSize) {
    this.budget = budget;
    this.cancellationCheck = cancellationCheck;
    this.statementSize = statementSize;
  }

  /** An account for a part of the same statement that ends before the rest does. */
  public MemoryAccount nested() {
    return new MemoryAccount(budget, cancellationCheck, statementSize);
  }

  /** An empty reservation, for an owner such as "hash join". */
  public Reservation reserve(String owner) {
    return new Reservation(this, owner);
  }

  /** Gives everything back, and refuses all that is asked later. */
  @Override
  public synchronized void close() {
    closed = true;
    giveBack(size);
  }

  long limit() {
    return budget.limit();
  }

  /** Takes bytes that their holder cannot do without, waiting while other statements have them. */
  boolean takeNeeded(long bytes, long roomToLeave) {
    long started = System.nanoTime();
    while (!tryTakeNeeded(bytes, roomToLeave)) {
      long held = statementSize.get();
      boolean mayCome =
          !isClosed()
              && held + bytes + roomToLeave <= budget.limit()
              && System.nanoTime() - started < LONGEST_WAIT.toNanos()
              && budget.awaitRelease(held);
      cancellationCheck.run();
      if (!mayCome) {
        // The others may have left just now.
        return tryTakeNeeded(bytes, roomToLeave);
      }
    }
    return true;
  }

  synchronized boolean takeWanted(long bytes, long held) {
    return record(!closed && budget.takeWanted(bytes, held), bytes);
  }

  synchronized void giveBack(long bytes) {
    long freed = Math.min(bytes, size);
    size -= freed;
    statementSize.addAndGet(-freed);
    budget.giveBack(freed);
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized boolean tryTakeNeeded(long bytes, long roomToLeave) {
    return record(!closed && budget.take(bytes, roomToLeave), bytes);
  }

  private boolean record(boolean granted, long bytes) {
    if (granted) {
      size += bytes;
      statementSize.addAndGet(bytes);
    }
    return granted;
  }
}
