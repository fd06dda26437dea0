package io.flatql.es.client;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The requests of one statement. It is thread-safe, and owns every point in time opened through it:
 * closing it, after success, failure or cancellation, closes them.
 */
public final class Requests implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Requests.class);
  private static final long CHECKPOINT_MILLIS = 25;

  private final Call.Route route;
  private final Runnable checkpoint;
  private final PointsInTime pointsInTime;
  private final Map<Call, CompletableFuture<Reply>> awaited = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable QueryException> ending = new AtomicReference<>();

  Requests(Call.Route route, Runnable checkpoint) {
    this.route = route;
    this.checkpoint = checkpoint;
    this.pointsInTime = new PointsInTime(route);
  }

  /** The {@code X-Opaque-Id} of this statement's requests, as the cluster's logs show it. */
  String opaqueId() {
    return route.opaqueId();
  }

  /**
   * Queues a request without blocking, and retries it while its failure is transient. The future
   * fails with a {@link QueryException}. Cancelling it gives up this request alone.
   */
  public CompletableFuture<Reply> send(Request request) {
    Call call = new Call(route, request);
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    boolean opens = request.api() == Api.OPEN_POINT_IN_TIME;
    CompletableFuture<Reply> outcome = opens ? pointsInTime.adopt(call) : call.outcome();
    var unusedDelivery = outcome.whenComplete((value, failure) -> deliver(reply, value, failure));
    awaited.put(call, reply);
    var unusedWithdrawal =
        reply.whenComplete(
            (value, failure) -> {
              awaited.remove(call);
              if (!call.outcome().isDone()) {
                Patience patience = route.patience();
                call.abandon(cancelled(), opens ? patience.cleanUpLimit() : patience.abortAfter());
              }
            });
    QueryException reason = ending.get();
    if (reason == null) {
      call.enqueue();
    } else {
      reply.completeExceptionally(reason);
    }
    return reply;
  }

  /** Sends a request and waits for its reply. */
  public Reply fetch(Request request) {
    return await(send(request));
  }

  /**
   * Waits for a reply, or for anything derived from replies, running the statement's checkpoint
   * every few milliseconds.
   *
   * @throws QueryException if the request failed, the statement ended or the thread is interrupted
   */
  public <T> T await(Future<T> future) {
    while (true) {
      try {
        return future.get(CHECKPOINT_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillWaiting) {
        checkpoint.run();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new QueryException(ErrorCode.CANCELLED, "The statement's thread was interrupted", e);
      } catch (CancellationException e) {
        throw cancelled();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof QueryException failure
            ? failure
            : new QueryException(ErrorCode.INTERNAL_ERROR, "Handling a reply failed", e);
      }
    }
  }

  /** Lets a point in time outlive these requests. Closing it is then up to the caller. */
  public void keepPointInTime(String id) {
    pointsInTime.forget(id);
  }

  /** Closes a point in time that is no longer needed, without waiting. It never fails. */
  public void closePointInTime(String id) {
    pointsInTime.close(id);
  }

  /**
   * Fails every request that is awaited, and every later one, with the reason, and starts closing
   * the points in time. It does not block, and any thread may call it.
   */
  void cancel(QueryException reason) {
    if (ending.compareAndSet(null, reason)) {
      List.copyOf(awaited.values()).forEach(reply -> reply.completeExceptionally(reason));
      pointsInTime.closeAll();
    }
  }

  /**
   * Gives up what is outstanding, and waits briefly until the points in time are closed, so that
   * the application may close its client next. Against a silent cluster they are left to expire.
   */
  @Override
  public void close() {
    cancel(cancelled());
    if (!pointsInTime.awaitClosed()) {
      LOG.warn("{} ended before the cluster closed its points in time", opaqueId());
      pointsInTime.giveUpLater(cancelled());
    }
  }

  private static void deliver(
      CompletableFuture<Reply> reply, Reply value, @Nullable Throwable failure) {
    if (failure == null) {
      reply.complete(value);
    } else {
      reply.completeExceptionally(ClientFailures.unwrap(failure));
    }
  }

  private static QueryException cancelled() {
    return new QueryException(ErrorCode.CANCELLED, "The statement was cancelled");
  }
}
