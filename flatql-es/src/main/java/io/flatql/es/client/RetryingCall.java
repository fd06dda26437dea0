package io.flatql.es.client;

import co.elastic.clients.transport.Transport;
import co.elastic.clients.transport.TransportOptions;
import io.flatql.engine.data.context.Timers;
import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.RequestOutcome;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request, from the queue through all its attempts to its outcome. */
final class RetryingCall {
  private static final Logger LOG = LoggerFactory.getLogger(RetryingCall.class);

  /** What the calls of one statement share. */
  record Route(
      String statementId,
      Transport transport,
      TransportOptions options,
      RequestScheduler.Sender sender,
      RetryPolicy patience,
      RequestLog log,
      MemoryAccount memory,
      Executor inCallersTrace) {}

  private final Route route;
  private final Request request;
  private final Runnable onDrop;
  private final byte[] body;
  private final ReplyMemory memory;
  private final CompletableFuture<Reply> outcome = new CompletableFuture<>();
  private @Nullable RequestAttempt current;
  private @Nullable QueryException abandonment;
  private int attempts;
  private final AtomicLong droppedLength = new AtomicLong();

  RetryingCall(Route route, Request request, Runnable onDrop) {
    this.onDrop = onDrop;
    this.route = route;
    this.request = request;
    this.body = request.encodeBody();
    this.memory = new ReplyMemory(request, route.memory());
  }

  /** Completes only when nothing of this call is on the wire any more. */
  CompletableFuture<Reply> outcome() {
    return outcome;
  }

  synchronized boolean wasResent() {
    return attempts > 1;
  }

  void enqueue() {
    route.sender().submit(request, this::attempt);
  }

  /** If the reply was dropped for want of memory, waits for that memory and asks again. */
  void resendIfDropped() {
    long length = droppedLength.getAndSet(0);
    if (length > 0) {
      try {
        memory.awaitRoomFor(length);
      } catch (RuntimeException ended) {
        droppedLength.set(length);
        throw ended;
      }
      enqueue();
    }
  }

  /** Frees the memory of a reply that nobody will read. */
  void discardReply() {
    var unused = outcome.whenComplete((reply, failure) -> memory.close());
  }

  /** Makes no further attempt, and aborts the one on the wire if it reaches the given age. */
  void abandon(QueryException reason, Duration abortAge) {
    RequestAttempt running;
    synchronized (this) {
      abandonment = reason;
      running = current;
    }
    if (running == null) {
      outcome.completeExceptionally(reason);
    } else {
      abortAt(abortAge, running);
    }
  }

  private void abortAt(Duration age, RequestAttempt running) {
    Duration reached =
        running.needsConnectionToAbort()
            ? route.sender().timeConnected(running.outcome())
            : running.elapsed();
    if (reached.compareTo(age) >= 0) {
      running.abort();
    } else {
      Future<?> timer = Timers.after(age.minus(reached), () -> abortAt(age, running));
      var unused = running.outcome().whenComplete((reply, failure) -> timer.cancel(false));
    }
  }

  private CompletableFuture<?> attempt() {
    RequestAttempt attempt = new RequestAttempt(request, body, memory);
    synchronized (this) {
      if (abandonment != null) {
        return CompletableFuture.completedFuture(null);
      }
      current = attempt;
      attempts++;
    }
    RequestLog.Pending entry =
        route
            .log()
            .begin(
                request.purpose(), request.alias(), request.method(), request.pathAndQuery(), body);
    route.inCallersTrace().execute(() -> attempt.start(route.transport(), route.options()));
    CompletableFuture<Reply> trip = attempt.outcome();
    var unused = trip.whenComplete((reply, thrown) -> settle(attempt, entry, reply, thrown));
    return trip;
  }

  private void settle(
      RequestAttempt attempt, RequestLog.Pending entry, Reply reply, @Nullable Throwable thrown) {
    boolean abandoned;
    int made;
    synchronized (this) {
      // After a success the attempt stays current, so that abandoning cannot hide the reply.
      current = thrown == null ? current : null;
      abandoned = abandonment != null;
      made = attempts;
    }
    if (thrown != null) {
      memory.close();
    }
    if (!(thrown instanceof ClusterException failure)) {
      LOG.debug(
          "{} {}: {} bytes in {}",
          route.statementId(),
          request,
          reply.byteCount(),
          reply.elapsed());
      entry.end(RequestOutcome.SUCCEEDED, attempt.status(), attempt.length());
      outcome.complete(reply);
    } else if (!abandoned
        && failure.droppedBytes() > 0
        && failure.droppedBytes() <= memory.limit()) {
      entry.end(RequestOutcome.RETRIED, attempt.status(), attempt.length());
      droppedLength.set(failure.droppedBytes());
      onDrop.run();
    } else if (abandoned || !route.patience().allowsRetry(failure, made)) {
      LOG.debug("{} {} failed on attempt {}", route.statementId(), request, made, failure);
      entry.end(
          abandoned ? RequestOutcome.ABANDONED : RequestOutcome.FAILED,
          failure.status(),
          attempt.length());
      outcome.completeExceptionally(failure);
    } else {
      Duration pause = route.patience().pauseAfter(made);
      LOG.info(
          "{} {} met status {} on attempt {}; pausing for {} ms",
          route.statementId(),
          request.api(),
          failure.status(),
          made,
          pause.toMillis());
      boolean shrink = failure.isTooLarge() && request.isShrinkable();
      entry.end(
          shrink ? RequestOutcome.FAILED : RequestOutcome.RETRIED,
          failure.status(),
          attempt.length());
      var unused =
          Timers.after(
              pause, shrink ? () -> outcome.completeExceptionally(failure) : this::enqueue);
    }
  }
}
