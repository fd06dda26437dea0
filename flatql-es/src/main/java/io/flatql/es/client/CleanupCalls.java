package io.flatql.es.client;

import io.flatql.engine.data.context.Timers;
import io.flatql.planner.error.QueryException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Tracks the requests that must finish after a statement has ended, such as closing a point in
 * time.
 */
final class CleanupCalls {
  private final RetryPolicy patience;
  private final Set<RetryingCall> unsettled = new HashSet<>();

  CleanupCalls(RetryPolicy patience) {
    this.patience = patience;
  }

  /** Counts the call as unsettled until the future, which follows from its outcome, is done. */
  synchronized void track(RetryingCall call, CompletableFuture<Reply> done) {
    unsettled.add(call);
    var unused = done.whenComplete((reply, failure) -> settle(call));
  }

  /**
   * Waits briefly until all are settled, and tells whether they are. It waits even on an
   * interrupted thread, since an interrupt is one of the ways in which a statement ends.
   */
  synchronized boolean awaitSettled() {
    long left = patience.closeWait().toNanos();
    long deadline = System.nanoTime() + left;
    boolean interrupted = false;
    while (!unsettled.isEmpty() && left > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
      left = deadline - System.nanoTime();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return unsettled.isEmpty();
  }

  /** Frees, after a while, the connections that a silent cluster would hold for ever. */
  void giveUpLater(QueryException reason) {
    var unused =
        Timers.after(
            patience.cleanUpLimit(),
            () -> {
              List<RetryingCall> calls;
              synchronized (this) {
                calls = List.copyOf(unsettled);
              }
              calls.forEach(call -> call.abandon(reason, patience.abortAfter()));
            });
  }

  private synchronized void settle(RetryingCall call) {
    unsettled.remove(call);
    notifyAll();
  }
}
