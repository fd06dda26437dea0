package io.flatql.engine.data.memory;

import io.flatql.engine.data.memory.AdmissionQueue.Claim;
import io.flatql.engine.data.memory.AdmissionQueue.Need;
import io.flatql.engine.data.memory.AdmissionQueue.Verdict;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for the memory that one statement holds or waits for, over all its attempts.
 * Thread-safe.
 */
public final class StatementMemory implements AutoCloseable {
  private static final long POLL_MILLIS = 50;
  private static final AtomicLong ARRIVALS = new AtomicLong();

  /** In a budget below this, batches of the usual size would leave operators nothing. */
  private static final long SMALLEST_USUAL_BUDGET = 16 << 20;

  private final MemoryBudget budget;
  private final AdmissionQueue queue;
  private final MemoryListener listener;
  private final boolean isQueued;
  private final long arrival = ARRIVALS.incrementAndGet();
  private long held;
  private long working;
  private int waits;
  private boolean wasPreempted;
  private boolean runsAlone;
  private boolean wasCrowdedOut;
  private volatile long planBytes;
  private volatile boolean isRestartable;
  private volatile @Nullable Absence absence;

  /** The thread that last ran the statement, and when it left. */
  private record Absence(Thread reader, long sinceNanos) {}

  private StatementMemory(MemoryBudget budget, MemoryListener listener, boolean isQueued) {
    this.budget = budget;
    this.queue = budget.queue();
    this.listener = listener;
    this.isQueued = isQueued;
  }

  /** The memory of a statement that waits its turn. The caller closes it. */
  public static StatementMemory queued(MemoryBudget budget, MemoryListener listener) {
    return new StatementMemory(budget, listener, true);
  }

  /** The memory of work that only ever waits for bytes. It need not be closed. */
  public static StatementMemory unqueued(MemoryBudget budget) {
    return new StatementMemory(budget, MemoryListener.NONE, false);
  }

  public MemoryBudget budget() {
    return budget;
  }

  public MemoryListener listener() {
    return listener;
  }

  /** Sets what the trees of a long statement take. Each attempt counts them. */
  public void setPlanBytes(long bytes) {
    planBytes = bytes;
  }

  /** Says whether the statement can start again if it meets a {@link PreemptedException}. */
  public void setRestartable(boolean restartable) {
    isRestartable = restartable && isQueued;
  }

  /** Records that the statement is stopped for a reason other than memory, such as its reader. */
  public void pause() {
    absence = new Absence(Thread.currentThread(), System.nanoTime());
  }

  public void resume() {
    absence = null;
  }

  /**
   * Has the statement start again with no other large one beside it, if others have cost it memory.
   */
  public void retryAloneIfCrowded() {
    synchronized (budget) {
      if (isRestartable && !runsAlone && wasCrowdedOut) {
        throw preempted(true);
      }
    }
  }

  @Override
  public void close() {
    synchronized (budget) {
      queue.releaseSlot(this);
    }
  }

  /**
   * Waits until an attempt may start, and takes its starting charge.
   *
   * @return the charge, or -1 if it cannot come
   */
  long start(Runnable checkpoint) {
    if (!isQueued) {
      return 0;
    }
    long bytes = queue.startingBytes();
    if (!wasPreempted) {
      return await(Need.START, bytes, checkpoint) ? bytes : -1;
    }
    wasPreempted = false;
    close();
    return await(Need.SLOT, 0, checkpoint) && await(Need.BYTES, bytes, checkpoint) ? bytes : -1;
  }

  /** Waits for a slot, if the statement would be large with that many more bytes. */
  void makeRoomFor(long bytes, Runnable checkpoint) {
    boolean needsSlot;
    synchronized (budget) {
      needsSlot = queue.needsSlot(this, bytes);
    }
    if (needsSlot) {
      await(Need.SLOT, 0, checkpoint);
    }
  }

  /** Waits until the need is met, and returns false if it cannot be. */
  boolean await(Need need, long bytes, Runnable checkpoint) {
    Claim claim;
    synchronized (budget) {
      if (queue.tryGrant(this, need, bytes)) {
        return true;
      }
      if (held + bytes > budget.limit() && need != Need.SLOT) {
        return false;
      }
      claim = queue.enqueue(this, need, bytes);
    }
    Verdict verdict = claim.verdict().isDone() ? claim.verdict().join() : await(claim, checkpoint);
    if (verdict == Verdict.PREEMPTED) {
      synchronized (budget) {
        throw preempted(need != Need.SLOT && queue.isLarge(this));
      }
    }
    return verdict == Verdict.GRANTED;
  }

  private Verdict await(Claim claim, Runnable checkpoint) {
    long started = System.nanoTime();
    try {
      while (!isDecided(claim)) {
        checkpoint.run();
        synchronized (budget) {
          // Streams become idle with time, and nothing signals that.
          if (queue.isFirst(claim)) {
            queue.review();
          }
        }
      }
      return claim.verdict().join();
    } catch (RuntimeException ended) {
      synchronized (budget) {
        queue.withdraw(claim);
        if (claim.verdict().join() == Verdict.GRANTED) {
          giveBack(claim.bytes());
        }
      }
      throw ended;
    } finally {
      listener.waited(Duration.ofNanos(System.nanoTime() - started));
    }
  }

  private static boolean isDecided(Claim claim) {
    try {
      claim.verdict().get(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      // The statement's checkpoint reports the interrupt.
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException undecided) {
      // A verdict never fails.
    }
    return claim.verdict().isDone();
  }

  private PreemptedException preempted(boolean aloneNextTime) {
    wasPreempted = true;
    runsAlone |= aloneNextTime;
    return new PreemptedException();
  }

  // The caller of each method below holds the budget's monitor.

  /** Takes bytes without waiting, with a slot if they need one. */
  boolean takeNow(long bytes) {
    return (!queue.needsSlot(this, bytes) || queue.tryGrant(this, Need.SLOT, 0))
        && queue.tryGrant(this, Need.BYTES, bytes);
  }

  boolean take(long bytes, long roomToLeave) {
    return budget.take(bytes, roomToLeave) && addHeld(bytes);
  }

  /** A large statement gets no optional memory while another waits for what it needs. */
  boolean takeWanted(long bytes, long holding) {
    boolean givesWay = queue.isUnderPressure() && queue.isLarge(this);
    boolean isGranted = !givesWay && budget.takeWanted(bytes, holding) && addHeld(bytes);
    wasCrowdedOut |= !isGranted && queue.hasOtherHolder(this);
    return isGranted;
  }

  void giveBack(long bytes) {
    if (bytes > 0) {
      budget.giveBack(bytes);
      addHeld(-bytes);
      queue.serve();
    }
  }

  /** How many more bytes of the statement's working memory are counted. */
  long workingBytesLeft() {
    long limit = budget.limit();
    return Math.max(limit / 16, (limit - SMALLEST_USUAL_BUDGET) / 4 * 3) - working;
  }

  void addWorking(long change) {
    working += change;
  }

  long planBytes() {
    return planBytes;
  }

  long held() {
    return held;
  }

  long arrival() {
    return arrival;
  }

  boolean isQueued() {
    return isQueued;
  }

  boolean runsAlone() {
    return runsAlone;
  }

  boolean canBePreempted() {
    return isRestartable && held > 0;
  }

  void addWaits(int change) {
    waits += change;
  }

  boolean isWaiting() {
    return waits > 0;
  }

  boolean isAwayFor(Duration time) {
    Absence away = absence;
    return away != null && System.nanoTime() - away.sinceNanos() >= time.toNanos();
  }

  boolean wasLeftBy(Thread thread) {
    Absence away = absence;
    return away != null && away.reader().equals(thread);
  }

  private boolean addHeld(long change) {
    held += change;
    if (held == change || held == 0) {
      queue.setHolding(this, held > 0);
    }
    return true;
  }
}
