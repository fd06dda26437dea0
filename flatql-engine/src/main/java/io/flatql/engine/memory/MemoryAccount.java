package io.flatql.engine.memory;

/** All that one statement has reserved, so that its end gives everything back. Thread-safe. */
public final class MemoryAccount implements AutoCloseable {
  private final MemoryBudget budget;
  private long size;
  private boolean closed;

  public MemoryAccount(MemoryBudget budget) {
    this.budget = budget;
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

  synchronized boolean takeNeeded(long bytes, long roomToLeave) {
    return record(
        !closed
            && budget.limit() - budget.used() - bytes >= roomToLeave
            && budget.takeNeeded(bytes),
        bytes);
  }

  synchronized boolean takeWanted(long bytes, long held) {
    return record(!closed && budget.takeWanted(bytes, held), bytes);
  }

  synchronized void giveBack(long bytes) {
    long freed = Math.min(bytes, size);
    size -= freed;
    budget.giveBack(freed);
  }

  private boolean record(boolean granted, long bytes) {
    if (granted) {
      size += bytes;
    }
    return granted;
  }
}
