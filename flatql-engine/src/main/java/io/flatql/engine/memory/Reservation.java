package io.flatql.engine.memory;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;

/** The share of the budget that one operator holds. It is taken before the memory is. */
public final class Reservation implements AutoCloseable {
  private final MemoryBudget budget;
  private final String owner;
  private long size;

  public Reservation(MemoryBudget budget, String owner) {
    this.budget = budget;
    this.owner = owner;
  }

  public synchronized long size() {
    return size;
  }

  /** Takes more, or returns false: the owner should then spill. */
  public synchronized boolean tryGrow(long bytes) {
    if (!budget.tryTake(bytes)) {
      return false;
    }
    size += bytes;
    return true;
  }

  /** Takes more, or fails the statement. */
  public void grow(long bytes) {
    if (!tryGrow(bytes)) {
      throw new QueryException(
          ErrorCode.MEMORY_LIMIT,
          "The %s needs more memory than the budget of %d MB allows; raise memoryLimit"
              .formatted(owner, budget.limit() >> 20));
    }
  }

  public synchronized void shrink(long bytes) {
    long freed = Math.min(bytes, size);
    size -= freed;
    budget.giveBack(freed);
  }

  /** Gives everything back. The reservation can grow again. */
  @Override
  public void close() {
    shrink(Long.MAX_VALUE);
  }
}
