package io.flatql.engine.data.memory;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;

/**
 * The share of the budget that one operator holds. It is taken before the memory is. The one batch
 * that an operator is working on needs no reservation. Thread-safe.
 */
public final class Reservation implements AutoCloseable {
  private static final int SMALL_SHARES = 16;
  private static final int ROOM_SHARES = 5;

  private final MemoryAccount account;
  private final String owner;
  private long size;

  Reservation(MemoryAccount account, String owner) {
    this.account = account;
    this.owner = owner;
  }

  public synchronized long size() {
    return size;
  }

  /**
   * Takes more, or returns false: the owner should then spill. It is refused well before the budget
   * is used up, so that other operators and statements can go on.
   */
  public synchronized boolean tryGrow(long bytes) {
    if (bytes > 0 && !account.takeWanted(bytes, size)) {
      return false;
    }
    size += bytes;
    return true;
  }

  /** Shrinks to the size, or grows to it as {@link #tryGrow} does. */
  public synchronized boolean tryResize(long bytes) {
    if (bytes > size) {
      return tryGrow(bytes - size);
    }
    shrink(size - bytes);
    return true;
  }

  /**
   * Takes more for an owner that can neither spill nor bound what it needs. Only while it is small
   * may it use up the budget. It may wait for other statements.
   */
  public synchronized boolean tryGrowNeeded(long bytes) {
    long limit = account.limit();
    if (!account.takeNeeded(
        bytes, size + bytes <= limit / SMALL_SHARES ? 0 : limit / ROOM_SHARES)) {
      return false;
    }
    size += bytes;
    return true;
  }

  /** Takes more, up to the whole budget, or fails the statement. It may wait for others. */
  public synchronized void grow(long bytes) {
    if (!account.takeNeeded(bytes, 0)) {
      throw new QueryException(
          ErrorCode.MEMORY_LIMIT,
          "The %s needs more memory than the budget of %d MB allows; raise memoryLimit"
              .formatted(owner, account.limit() >> 20));
    }
    size += bytes;
  }

  public synchronized void shrink(long bytes) {
    long freed = Math.min(bytes, size);
    size -= freed;
    account.giveBack(freed);
  }

  /** Gives everything back. The reservation can grow again. */
  @Override
  public void close() {
    shrink(Long.MAX_VALUE);
  }
}
