package io.flatql.engine.data.memory;

/**
 * A limit on the bytes that all statements together hold. Thread-safe.
 *
 * <p>Memory that its holder could do without, by spilling or by reading less far ahead, is granted
 * only while enough is left for others: see {@link Reservation#tryGrow}.
 */
public class MemoryBudget {
  private static final double SHARE_OF_HEAP = 0.4;
  private static final MemoryBudget JVM_DEFAULT =
      new MemoryBudget((long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP));

  /** Keeps every array that a holder builds within what an int can index. */
  private static final long LARGEST_HOLDING = 2_000_000_000;

  private static final long PAUSE_MILLIS = 50;

  private final long limit;
  private long used;
  private long peak;
  private long heldByWaiters;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** The one budget of all statements that are given no other: two fifths of the heap. */
  public static MemoryBudget jvmDefault() {
    return JVM_DEFAULT;
  }

  public long limit() {
    return limit;
  }

  public synchronized long used() {
    return used;
  }

  public synchronized long peak() {
    return peak;
  }

  /** Takes bytes, if that leaves so much room. */
  synchronized boolean take(long bytes, long roomToLeave) {
    if (bytes > limit - used - roomToLeave) {
      return false;
    }
    used += bytes;
    peak = Math.max(peak, used);
    return true;
  }

  /** Takes bytes that a holder of {@code held} bytes could do without. */
  synchronized boolean takeWanted(long bytes, long held) {
    long holding = held + bytes;

    // The larger a holding, the more it must leave, so that latecomers can always start.
    long headroom = Math.max(holding / 2, Math.min(limit / 4, limit / 16 + 4 * holding));
    return holding <= LARGEST_HOLDING && take(bytes, headroom);
  }

  synchronized void giveBack(long bytes) {
    used -= bytes;
    notifyAll();
  }

  /**
   * Waits a moment for memory to be given back.
   *
   * @param held what the waiting statement has itself
   * @return false, at once, if none can come, because all its holders are waiting
   */
  @SuppressWarnings("WaitNotInLoop") // The caller's loop also watches for cancellation.
  synchronized boolean awaitRelease(long held) {
    if (used <= heldByWaiters + held) {
      return false;
    }
    heldByWaiters += held;
    try {
      wait(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      heldByWaiters -= held;
    }
    return true;
  }
}
