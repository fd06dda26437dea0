package io.flatql.es.check;

import io.flatql.engine.data.context.Timers;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent statements share equal requests of schema checks. A statement only ever joins a
 * request that has not been sent yet, so the reply is as fresh as one of its own would be.
 *
 * <p>A request is sent at once if no equal one is in flight. Otherwise it gathers company until a
 * tenth of a round trip has passed since the last was sent, or, if it is costly, until that one has
 * been answered. Thread-safe.
 */
final class SharedChecks {
  private static final int REQUESTS_PER_ROUND_TRIP = 10;

  /** One request, which is sent on behalf of the first statement that asked for it. */
  private record Batch(Request request, Requests sender, CompletableFuture<Reply> reply) {}

  /** The equal requests of a moment. */
  private static final class Series {
    int inFlight;
    long lastSentAt;
    @Nullable Batch gathering;
  }

  private final Map<String, Series> byRequest = new HashMap<>();
  private long roundTripNanos;

  /** The reply to the request, or to an equal one that is sent later than this call begins. */
  CompletableFuture<Reply> send(Request request, boolean isCostly, Requests requests) {
    String key = request.toString();
    Batch own = new Batch(request, requests, new CompletableFuture<>());
    Batch joined;
    long wait;
    synchronized (this) {
      Series series = byRequest.computeIfAbsent(key, unused -> new Series());
      if (series.gathering == null) {
        series.gathering = own;
      }
      joined = series.gathering;
      if (series.inFlight == 0) {
        wait = 0;
      } else if (isCostly) {
        wait = Long.MAX_VALUE;
      } else {
        wait = series.lastSentAt + roundTripNanos / REQUESTS_PER_ROUND_TRIP - System.nanoTime();
      }
    }
    if (wait <= 0) {
      launch(key, joined, isCostly);
    } else if (joined.equals(own) && !isCostly) {
      var unused = Timers.after(Duration.ofNanos(wait), () -> launch(key, own, false));
    }
    return joined.equals(own)
        ? own.reply()
        // The statement that was to send it may have been cancelled.
        : joined
            .reply()
            .exceptionallyCompose(
                failure ->
                    failure instanceof ClusterException
                        ? CompletableFuture.failedFuture(failure)
                        : requests.send(request));
  }

  /** Sends the batch, unless that has been done. */
  private void launch(String key, Batch batch, boolean isCostly) {
    Series series;
    synchronized (this) {
      series = byRequest.get(key);
      if (series == null || !batch.equals(series.gathering)) {
        return;
      }
      series.gathering = null;
      series.inFlight++;
      series.lastSentAt = System.nanoTime();
    }
    var unused =
        batch
            .sender()
            .send(batch.request())
            .whenComplete(
                (reply, failure) -> {
                  finish(key, series, isCostly, failure == null ? reply : null);
                  if (failure == null) {
                    batch.reply().complete(reply);
                  } else {
                    batch.reply().completeExceptionally(failure);
                  }
                });
  }

  private void finish(String key, Series series, boolean isCostly, @Nullable Reply reply) {
    Batch next;
    synchronized (this) {
      if (reply != null && !isCostly) {
        roundTripNanos = reply.elapsed().toNanos();
      }
      if (--series.inFlight > 0) {
        return;
      }
      next = series.gathering;
      if (next == null) {
        byRequest.remove(key);
        return;
      }
    }
    launch(key, next, isCostly);
  }
}
