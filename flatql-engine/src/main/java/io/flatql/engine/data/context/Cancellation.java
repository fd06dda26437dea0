package io.flatql.engine.data.context;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Ends a statement early: by a call from any thread, by an interrupt, or at its deadline. */
public final class Cancellation {
  private final long started = System.nanoTime();
  private final @Nullable Duration timeout;
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

  public Cancellation(@Nullable Duration timeout) {
    this.timeout = timeout;
  }

  public void cancel() {
    cancelled.complete(true);
  }

  /** Throws if the statement must end. Every loop calls it at least once a batch. */
  public void check() {
    if (cancelled.isDone() || Thread.currentThread().isInterrupted()) {
      throw new QueryException(ErrorCode.CANCELLED, "The statement was cancelled");
    }
    if (timeout != null && nanosLeft() <= 0) {
      throw timedOut();
    }
  }

  /** Completes as soon as {@link #check} would throw on any thread. Cancel it when done with it. */
  public CompletableFuture<Boolean> newAlarm() {
    CompletableFuture<Boolean> alarm = cancelled.copy();
    if (timeout != null) {
      Future<?> timer = Timers.after(Duration.ofNanos(nanosLeft()), () -> alarm.complete(true));
      var unused = alarm.whenComplete((rang, failure) -> timer.cancel(false));
    }
    return alarm;
  }

  /** Waits for a result, but no longer than the statement may run. */
  public <T> T await(CompletableFuture<T> future) {
    try {
      if (!future.isDone()) {
        CompletableFuture.anyOf(future, cancelled).get(nanosLeft(), TimeUnit.NANOSECONDS);
      }
      check();
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QueryException(ErrorCode.CANCELLED, "The statement was interrupted", e);
    } catch (TimeoutException e) {
      throw timedOut();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new QueryException(ErrorCode.INTERNAL_ERROR, String.valueOf(e.getCause()), e);
    }
  }

  private long nanosLeft() {
    return timeout == null
        ? Long.MAX_VALUE
        : TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - started);
  }

  private QueryException timedOut() {
    return new QueryException(
        ErrorCode.TIMEOUT,
        "The statement ran past its time-out of %d ms; narrow it, or raise the timeout option"
            .formatted(Objects.requireNonNull(timeout).toMillis()));
  }
}
