package io.flatql.engine.memory;

import java.util.concurrent.atomic.AtomicLong;

/** A limit on the bytes that all statements together hold, on and off the heap. Thread-safe. */
public final class MemoryBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  public long peak() {
    return peak.get();
  }

  boolean tryTake(long bytes) {
    long before = used.getAndUpdate(current -> bytes > limit - current ? current : current + bytes);
    if (bytes > limit - before) {
      return false;
    }
    peak.accumulateAndGet(before + bytes, Math::max);
    return true;
  }

  void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }
}
