package io.flatql.es.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.context.Timers;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.planner.error.QueryException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The moment at which one attempt at a statement reads some indices. Its point in time is opened
 * only when a read needs one, so a statement of one search has none. Thread-safe.
 */
public final class Snapshot {
  private static final Duration KEEP_ALIVE = Duration.ofMinutes(5);

  /** Short, because a point in time whose opening reply is lost can only expire. */
  private static final Duration FIRST_KEEP_ALIVE = Duration.ofSeconds(15);

  private static final Duration FIRST_RENEWAL = Duration.ofSeconds(5);
  private static final Duration RENEWAL = Duration.ofMinutes(1);

  private final PointsInTime owner;
  private final String target;
  private final Duration renewalPeriod;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean isRequired;
  private volatile @Nullable PointInTime point;
  private volatile @Nullable Future<?> renewal;
  private volatile boolean hasAnswered;
  private volatile long openedAt;
  private @Nullable JsonNode openedFor;
  private @Nullable Supplier<QueryException> tooLate;

  /** A snapshot of the indices that the target names when it is opened. */
  public Snapshot(PointsInTime owner, String target) {
    this(owner, target, RENEWAL);
  }

  Snapshot(PointsInTime owner, String target, Duration renewalPeriod) {
    this.owner = owner;
    this.target = target;
    this.renewalPeriod = renewalPeriod;
  }

  /** A snapshot that someone else has opened, renews and closes. */
  public Snapshot(PointsInTime owner, String target, PointInTime borrowed) {
    this(owner, target);
    this.point = borrowed;
    this.isRequired = true;
  }

  /** Runs the listener each time that a point in time has been opened. */
  public void onOpen(Runnable listener) {
    listeners.add(listener);
  }

  /** Says that the indices are read more than once, and so never without the point in time. */
  public void requireForAllReads() {
    isRequired = true;
  }

  /** Whether even a read of one request must go through the point in time. */
  public boolean isRequired() {
    return isRequired;
  }

  public boolean isOpen() {
    return point != null;
  }

  /** Whether no read has fixed the moment yet. */
  public synchronized boolean isUnread() {
    return point == null && tooLate == null;
  }

  /**
   * Says that one search has answered all the reads so far, at a moment that no other can share.
   *
   * @param failure what a later read throws
   */
  public synchronized void readWithoutPointInTime(Supplier<QueryException> failure) {
    tooLate = failure;
  }

  /**
   * Makes a search read at the point in time, which is opened first if need be.
   *
   * @param timeFilter rules out indices, unless other reads may want them
   * @param labeller sees the request that opens it, and returns what to send
   */
  public synchronized void pin(
      ObjectNode search, @Nullable JsonNode timeFilter, UnaryOperator<Request> labeller) {
    if (tooLate != null) {
      throw tooLate.get();
    }
    JsonNode indexFilter = isRequired ? null : timeFilter;
    PointInTime current = point;
    // One opened for an earlier read that stood alone may lack indices that this read needs.
    if (current == null || (openedFor != null && !openedFor.equals(indexFilter))) {
      close();
      openedAt = System.nanoTime();
      hasAnswered = false;
      current =
          owner.open(
              target, indexFilter, owner.isCongested() ? KEEP_ALIVE : FIRST_KEEP_ALIVE, labeller);
      point = current;
      openedFor = indexFilter;
      renewLater(current, Collections.min(List.of(FIRST_RENEWAL, renewalPeriod)));
      listeners.forEach(Runnable::run);
    }
    current.pin(search, KEEP_ALIVE);
  }

  /** Sends a search that has been pinned. */
  public CompletableFuture<Reply> send(Request pinned) {
    CompletableFuture<Reply> reply = owner.search(Objects.requireNonNull(point), pinned);
    var unused = reply.thenRun(() -> hasAnswered = true);
    return reply;
  }

  /**
   * Takes note that the cluster has lost the point in time, and tells whether opening another would
   * help. It does if the first search waited for one of the client's connections for too long.
   */
  public boolean mayOpenAgainAfterExpiry() {
    boolean waitedTooLong =
        isOpen() && !hasAnswered && System.nanoTime() - openedAt > FIRST_KEEP_ALIVE.toNanos();
    return waitedTooLong && owner.noteCongestion();
  }

  /** Gives up the point in time, without waiting. It does not throw. */
  public void close() {
    Future<?> due = renewal;
    if (due != null) {
      due.cancel(false);
    }
    PointInTime current = point;
    if (current != null && owner.owns(current)) {
      owner.close(current);
    }
  }

  /** Keeps the point in time alive under a slow consumer, but not for an abandoned stream. */
  private void renewLater(PointInTime current, Duration delay) {
    WeakReference<Snapshot> reference = new WeakReference<>(this);
    renewal =
        Timers.after(
            delay,
            () -> {
              Snapshot snapshot = reference.get();
              if (snapshot != null && snapshot.owner.owns(current)) {
                // A failure shows in the statement's next request.
                var unused = snapshot.owner.renew(current, KEEP_ALIVE);
                snapshot.renewLater(current, snapshot.renewalPeriod);
              }
            });
  }
}
