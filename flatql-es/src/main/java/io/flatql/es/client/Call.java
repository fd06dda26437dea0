package io.flatql.es.client;

import co.elastic.clients.transport.Transport;
import co.elastic.clients.transport.TransportOptions;
import io.flatql.engine.data.context.Timers;
import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.RequestOutcome;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request, from the queue through all its attempts to its outcome. */
final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);

  /** What the calls of one statement share. */
  record Route(
      String statementId,
      Transport transport,
      TransportOptions options,
      Gate.Lane lane,
      Patience patience,
      RequestLog log) {}

  private final Route route;
  private final Request request;
  private final byte[] body;
  private final CompletableFuture<Reply> outcome = new CompletableFuture<>();
  private @Nullable Attempt current;
  private @Nullable QueryException abandonment;
  private int attempts;

  Call(Route route, Request request) {
    this.route = route;
    this.request = request;
    this.body = request.encodeBody();
  }

  /** Completes only when nothing of this call is on the wire any more. */
  CompletableFuture<Reply> outcome() {
    return outcome;
  }

  synchronized boolean wasResent() {
    return attempts > 1;
  }

  void enqueue() {
    route.lane().submit(this::attempt);
  }

  /** Makes no further attempt, and aborts the one on the wire if it reaches the given age. */
  void abandon(QueryException reason, Duration abortAge) {
    Attempt running;
    synchronized (this) {
      abandonment = reason;
      running = current;
    }
    if (running == null) {
      outcome.completeExceptionally(reason);
    } else {
      var unused = Timers.after(abortAge.minus(running.elapsed()), running::abort);
    }
  }

  private CompletableFuture<?> attempt() {
    Attempt attempt = new Attempt(request, body);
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
    CompletableFuture<Reply> trip = attempt.start(route.transport(), route.options());
    var unused = trip.whenComplete((reply, thrown) -> settle(attempt, entry, reply, thrown));
    return trip;
  }

  private void settle(
      Attempt attempt, RequestLog.Pending entry, Reply reply, @Nullable Throwable thrown) {
    boolean abandoned;
    int made;
    synchronized (this) {
      // After a success the attempt stays current, so that abandoning cannot hide the reply.
      current = thrown == null ? current : null;
      abandoned = abandonment != null;
      made = attempts;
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
