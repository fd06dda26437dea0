package io.flatql.engine.data.memory;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * A limit on the bytes that all statements together hold. Thread-safe.
 *
 * <p>Memory that its holder could do without, by spilling or by reading less far ahead, is granted
 * only while enough is left for others.
 */
public class MemoryBudget {
  private static final double SHARE_OF_HEAP = 0.4;
  private static final MemoryBudget JVM_DEFAULT =
      new MemoryBudget((long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP));

  /** Keeps every array that a holder builds within what an int can index. */
  static final long LARGEST_HOLDING = 2_000_000_000;

  private final long limit;
  private final AdmissionQueue queue;

  /** The keys are weak, since an application need not close the instance that owns them. */
  private final Map<Object, Long> dictionaries = new WeakHashMap<>();

  private long dictionaryBytes;
  private long used;
  private long readAhead;
  private long peak;

  public MemoryBudget(long limit) {
    this.limit = limit;
    this.queue = new AdmissionQueue(this);
  }

  /** The one budget of all statements that are given no other: two fifths of the heap. */
  public static MemoryBudget jvmDefault() {
    return JVM_DEFAULT;
  }

  public long limit() {
    return limit;
  }

  /** The bytes that statements hold. */
  public synchronized long used() {
    return used;
  }

  public synchronized long peak() {
    return peak;
  }

  /**
   * Sets the bytes that a dictionary keeps between statements. All of them together may have half
   * of the budget, so that any one can be loaded again beside its old rows.
   */
  public synchronized void setDictionaryBytes(Object dictionary, long bytes) {
    forgetCollectedDictionaries();
    long others = dictionaryBytes - dictionaries.getOrDefault(dictionary, 0L);
    if (others + bytes > limit / 2) {
      throw new QueryException(
          ErrorCode.MEMORY_LIMIT,
          "Its %d MB, with the %d MB of other dictionaries, pass half of the memory budget of %d MB; raise memoryLimit, or join its table"
              .formatted(bytes >> 20, others >> 20, limit >> 20));
    }
    dictionaries.put(dictionary, bytes);
    dictionaryBytes = others + bytes;
    queue.serve();
  }

  synchronized void forgetCollectedDictionaries() {
    if (dictionaryBytes > 0) {
      dictionaryBytes = dictionaries.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  AdmissionQueue queue() {
    return queue;
  }

  synchronized long free() {
    return limit - dictionaryBytes - used;
  }

  /** Takes bytes, if that leaves the given room. */
  synchronized boolean take(long bytes, long roomToLeave) {
    if (bytes > free() - roomToLeave) {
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

  /**
   * Whether a read that holds {@code held} bytes for pages to come may hold {@code wanted}. All
   * reads together get a third of the budget, and each at most two thirds of what the rest leave.
   */
  synchronized boolean allowsReadAhead(long held, long wanted) {
    long left = limit / 3 - (readAhead - held);
    return wanted <= left - left / 3 && free() + held - wanted >= limit / 4;
  }

  synchronized void addReadAhead(long change) {
    readAhead += change;
  }

  synchronized void giveBack(long bytes) {
    used -= bytes;
  }
}
