package io.flatql.engine.data.memory;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Decides which of a budget's statements go on and which wait, oldest first. The caller holds the
 * budget's monitor.
 *
 * <p>Every statement starts small. One that outgrows its allowance needs one of a few slots for
 * large statements, and large statements leave an eighth of the budget free. So a lookup never
 * waits for a report. When every holder of memory is waiting for more, the youngest is preempted.
 */
final class AdmissionQueue {
  private static final long MOST_SMALL_BYTES = 8 << 20;
  private static final long MOST_STARTING_BYTES = 32 << 10;
  private static final int FEWEST_SLOTS = 20;
  private static final long BYTES_PER_SLOT = 48 << 20;

  /** A stream whose reader has been away for this long lends its slot. */
  private static final Duration IDLE = Duration.ofMillis(250);

  /** A stream whose reader has been away for this long may never give its memory back. */
  private static final Duration STALLED = Duration.ofSeconds(10);

  /** What a statement waits for. */
  enum Need {
    START,
    SLOT,
    BYTES,
    /** Bytes without which the statement goes on all the same, if they cannot come. */
    WORKING_BYTES
  }

  enum Verdict {
    GRANTED,
    REFUSED,
    PREEMPTED
  }

  /** One thread's wait. */
  record Claim(
      StatementMemory statement,
      Need need,
      long bytes,
      long number,
      Thread thread,
      CompletableFuture<Verdict> verdict) {}

  private static final Comparator<Claim> OLDEST_FIRST =
      Comparator.comparingLong((Claim claim) -> claim.statement().arrival())
          .thenComparingLong(Claim::number);

  private final MemoryBudget budget;
  private final Set<StatementMemory> holders = new HashSet<>();
  private final Set<StatementMemory> large = new HashSet<>();
  private final NavigableSet<Claim> forStart = new TreeSet<>(OLDEST_FIRST);
  private final NavigableSet<Claim> forSlot = new TreeSet<>(OLDEST_FIRST);
  private final NavigableSet<Claim> forBytes = new TreeSet<>(OLDEST_FIRST);
  private long claims;

  AdmissionQueue(MemoryBudget budget) {
    this.budget = budget;
  }

  /** What a statement is charged for its plan, its log and its small batches and replies. */
  long startingBytes() {
    return Math.min(MOST_STARTING_BYTES, budget.limit() / 256);
  }

  /** Whether a statement may hold that many more bytes only with a slot that it lacks. */
  boolean needsSlot(StatementMemory statement, long bytes) {
    return statement.isQueued()
        && !large.contains(statement)
        && statement.held() + bytes > Math.min(MOST_SMALL_BYTES, budget.limit() / 128);
  }

  /** Whether optional memory must give way, because a statement waits for what it needs. */
  boolean isUnderPressure() {
    return !forBytes.isEmpty();
  }

  boolean isLarge(StatementMemory statement) {
    return large.contains(statement);
  }

  boolean hasOtherHolder(StatementMemory statement) {
    return holders.size() > (holders.contains(statement) ? 1 : 0);
  }

  /** Grants a need at once, if that overtakes nobody. */
  boolean tryGrant(StatementMemory statement, Need need, long bytes) {
    boolean mustQueue = (need == Need.START || need == Need.SLOT) && !lineFor(need).isEmpty();
    return !mustQueue && grant(statement, need, bytes, Thread.currentThread());
  }

  /** Queues a need that could not be granted at once. */
  Claim enqueue(StatementMemory statement, Need need, long bytes) {
    Claim claim =
        new Claim(
            statement, need, bytes, claims++, Thread.currentThread(), new CompletableFuture<>());
    lineFor(need).add(claim);
    statement.addWaits(1);
    // The statements in line for a slot must not use up the memory that lookups start with.
    if (need == Need.SLOT
        && statement.canBePreempted()
        && forSlot.stream().mapToLong(other -> other.statement().held()).sum()
            > budget.limit() / 16) {
      decide(claim, Verdict.PREEMPTED);
    }
    review();
    return claim;
  }

  void withdraw(Claim claim) {
    decide(claim, Verdict.REFUSED);
    serve();
  }

  boolean isFirst(Claim claim) {
    NavigableSet<Claim> line = lineFor(claim.need());
    return !line.isEmpty() && line.first().number() == claim.number();
  }

  void setHolding(StatementMemory statement, boolean isHolding) {
    if (isHolding) {
      holders.add(statement);
    } else {
      holders.remove(statement);
    }
  }

  void releaseSlot(StatementMemory statement) {
    if (large.remove(statement)) {
      serve();
    }
  }

  /** Grants what has become possible. Running statements come before those yet to start. */
  void serve() {
    if (!forBytes.isEmpty()) {
      List.copyOf(forBytes).forEach(this::serve);
    }
    serveInOrder(forSlot);
    serveInOrder(forStart);
  }

  /** Serves the claims, and ends one wait if no statement is left to free anything. */
  void review() {
    budget.forgetCollectedDictionaries();
    serve();
    if (holders.stream().allMatch(holder -> holder.isWaiting() || holder.isAwayFor(STALLED))) {
      breakDeadlock();
    }
  }

  private void serveInOrder(NavigableSet<Claim> line) {
    boolean served = true;
    while (served && !line.isEmpty()) {
      served = serve(line.first());
    }
  }

  private boolean serve(Claim claim) {
    boolean granted = grant(claim.statement(), claim.need(), claim.bytes(), claim.thread());
    if (granted) {
      decide(claim, Verdict.GRANTED);
    }
    return granted;
  }

  private boolean grant(StatementMemory statement, Need need, long bytes, Thread waiter) {
    return switch (need) {
      case START -> mayStart() && statement.take(bytes, budget.limit() / 16);
      case SLOT -> hasSlotFor(statement, waiter) && giveSlot(statement);
      case BYTES, WORKING_BYTES ->
          statement.take(bytes, large.contains(statement) ? budget.limit() / 8 : 0);
    };
  }

  private boolean giveSlot(StatementMemory statement) {
    large.add(statement);
    return true;
  }

  /** The starting charges of the small statements at work may take a quarter of the budget. */
  private boolean mayStart() {
    long most = budget.limit() / 4 / Math.max(1, startingBytes());
    return holders.size() < most
        || holders.stream()
                .filter(holder -> !large.contains(holder))
                .filter(holder -> !holder.isWaiting() && !holder.isAwayFor(Duration.ZERO))
                .count()
            < most;
  }

  private boolean hasSlotFor(StatementMemory statement, Thread waiter) {
    List<StatementMemory> active = new ArrayList<>(large);
    // A thread that opens several streams cannot read the earlier ones while it waits.
    active.removeIf(other -> other.isAwayFor(IDLE) || other.wasLeftBy(waiter));
    if (active.isEmpty()) {
      return true;
    }
    return active.size() < Math.max(FEWEST_SLOTS, budget.limit() / BYTES_PER_SLOT)
        && budget.free() >= budget.limit() / 16 * 3
        && !isUnderPressure()
        && !statement.runsAlone()
        && active.stream().noneMatch(StatementMemory::runsAlone);
  }

  private void breakDeadlock() {
    for (Claim claim : Stream.concat(forBytes.stream(), forStart.stream().limit(1)).toList()) {
      if (claim.statement().take(claim.bytes(), 0)) {
        decide(claim, Verdict.GRANTED);
        return;
      }
    }
    Optional<Claim> victim = victim();
    if (victim.isPresent()) {
      decide(victim.get(), Verdict.PREEMPTED);
    } else if (!forBytes.isEmpty()) {
      Optional<Claim> harmless =
          forBytes.stream().filter(claim -> claim.need() == Need.WORKING_BYTES).findFirst();
      decide(harmless.orElse(forBytes.last()), Verdict.REFUSED);
    } else if (!forStart.isEmpty() && forSlot.isEmpty()) {
      decide(forStart.first(), Verdict.REFUSED);
    }
  }

  /** The youngest statement that can start again, and whose memory another is waiting for. */
  private Optional<Claim> victim() {
    return Stream.concat(forSlot.descendingSet().stream(), forBytes.descendingSet().stream())
        .filter(claim -> claim.statement().canBePreempted())
        .filter(
            claim -> forBytes.stream().anyMatch(other -> other.statement() != claim.statement()))
        .findFirst();
  }

  private void decide(Claim claim, Verdict verdict) {
    if (lineFor(claim.need()).remove(claim)) {
      claim.statement().addWaits(-1);
      claim.verdict().complete(verdict);
    }
  }

  private NavigableSet<Claim> lineFor(Need need) {
    return switch (need) {
      case START -> forStart;
      case SLOT -> forSlot;
      case BYTES, WORKING_BYTES -> forBytes;
    };
  }
}
