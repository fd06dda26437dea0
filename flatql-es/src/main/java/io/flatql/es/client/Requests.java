package io.flatql.es.client;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The requests of one statement. Closing it, after success, failure or cancellation, gives up all
 * but those that free something in the cluster. Thread-safe.
 */
public final class Requests implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Requests.class);

  private final RetryingCall.Route route;
  private final Cancellation cancellation;
  private final CleanupCalls cleanups;
  private final AtomicInteger resends = new AtomicInteger();
  private final Map<RetryingCall, CompletableFuture<Reply>> awaited = new ConcurrentHashMap<>();
  private volatile boolean isClosed;

  /** Wakes the threads that await replies when one has been dropped, so that they ask again. */
  private final AtomicReference<CompletableFuture<Boolean>> nextDrop =
      new AtomicReference<>(new CompletableFuture<>());

  /** A reply whose memory is freed by cancelling it, even after it has come. */
  private static final class PendingReply extends CompletableFuture<Reply> {
    private final RetryingCall call;

    PendingReply(RetryingCall call) {
      this.call = call;
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
      call.discardReply();
      return super.cancel(mayInterrupt);
    }
  }

  Requests(RetryingCall.Route route, Cancellation cancellation) {
    this.route = route;
    this.cancellation = cancellation;
    this.cleanups = new CleanupCalls(route.patience());
  }

  /**
   * Sends a request without blocking, and retries it while its failure is transient. The future
   * fails with a {@link QueryException}. Cancelling it gives up this request alone.
   */
  public CompletableFuture<Reply> send(Request request) {
    RetryingCall call = new RetryingCall(route, request, this::signalDrop);
    return start(call, call.outcome(), route.patience().abortAfter());
  }

  /**
   * Sends a request that opens something in the cluster. The owner gets the reply first, and even
   * if it comes after the statement has ended, so that it can {@link #release} what was opened.
   */
  public CompletableFuture<Reply> acquire(Request request, Consumer<Reply> owner) {
    RetryingCall call = new RetryingCall(route, request, this::signalDrop);
    CompletableFuture<Reply> owned =
        call.outcome()
            .thenApply(
                reply -> {
                  owner.accept(reply);
                  return reply;
                });
    cleanups.track(call, owned);
    return start(call, owned, route.patience().cleanUpLimit());
  }

  /** Sends a request that frees something in the cluster, even after the end. It never fails. */
  public void release(Request request) {
    RetryingCall call = new RetryingCall(route, request, this::signalDrop);
    cleanups.track(call, call.outcome());
    call.enqueue();
  }

  /** How many of the requests that have been answered had to be sent more than once. */
  public int resendCount() {
    return resends.get();
  }

  private CompletableFuture<Reply> start(
      RetryingCall call, CompletableFuture<Reply> outcome, Duration abortAge) {
    CompletableFuture<Reply> reply = new PendingReply(call);
    var unusedDelivery =
        outcome.whenComplete(
            (value, failure) -> {
              if (call.wasResent()) {
                resends.incrementAndGet();
              }
              deliver(reply, value, failure);
            });
    awaited.put(call, reply);
    var unusedWithdrawal =
        reply.whenComplete(
            (value, failure) -> {
              awaited.remove(call);
              if (!call.outcome().isDone()) {
                call.abandon(cancelled(), abortAge);
              }
            });
    if (isClosed) {
      reply.completeExceptionally(cancelled());
    } else {
      call.enqueue();
    }
    return reply;
  }

  /** Sends a request and waits for its reply. */
  public Reply fetch(Request request) {
    return await(send(request));
  }

  /**
   * Waits for a reply, or for anything derived from replies.
   *
   * @throws QueryException if the request failed, the statement ended or the thread is interrupted
   */
  public <T> T await(CompletableFuture<T> future) {
    while (!future.isDone()) {
      CompletableFuture<Boolean> drop = nextDrop.get();
      awaited.keySet().forEach(RetryingCall::resendIfDropped);
      cancellation.await(CompletableFuture.anyOf(future, drop).handle((value, failure) -> true));
    }
    try {
      return future.join();
    } catch (CancellationException e) {
      throw cancelled();
    } catch (CompletionException e) {
      throw e.getCause() instanceof QueryException failure
          ? failure
          : new QueryException(ErrorCode.INTERNAL_ERROR, "Handling a reply failed", e);
    }
  }

  private void signalDrop() {
    nextDrop.getAndSet(new CompletableFuture<>()).complete(true);
  }

  /**
   * Gives up what is outstanding, and waits briefly until the points in time are closed, so that
   * the application may close its client next. Against a silent cluster they are left to expire.
   */
  @Override
  public void close() {
    isClosed = true;
    List.copyOf(awaited.values()).forEach(reply -> reply.completeExceptionally(cancelled()));
    route.memory().close();
    if (!cleanups.awaitSettled()) {
      LOG.warn("{} ended before the cluster closed its points in time", route.statementId());
      cleanups.giveUpLater(cancelled());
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
