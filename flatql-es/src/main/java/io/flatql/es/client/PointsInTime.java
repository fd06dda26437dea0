package io.flatql.es.client;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.engine.data.context.Timers;
import io.flatql.planner.error.QueryException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The points in time of one statement, from the request that opens each to its closing. */
final class PointsInTime {
  private final Call.Route route;
  private final Set<String> open = new HashSet<>();
  private final Set<Call> unsettled = new HashSet<>();
  private boolean ended;

  PointsInTime(Call.Route route) {
    this.route = route;
  }

  /** Takes over what the call opens, even if its reply comes after the statement has ended. */
  CompletableFuture<Reply> adopt(Call opening) {
    return track(opening, opening.outcome().thenApply(this::register));
  }

  synchronized void forget(String id) {
    open.remove(id);
  }

  void close(String id) {
    Request request =
        Request.to(Api.CLOSE_POINT_IN_TIME)
            .withBody(JsonNodeFactory.instance.objectNode().put("id", id));
    Call closing = new Call(route, request);
    synchronized (this) {
      open.remove(id);
      var unused = track(closing, closing.outcome());
    }
    closing.enqueue();
  }

  /** Starts closing all that are open, and any that is opened later. */
  void closeAll() {
    List<String> ids;
    synchronized (this) {
      ended = true;
      ids = List.copyOf(open);
    }
    ids.forEach(this::close);
  }

  /**
   * Waits briefly until all are closed, and tells whether they are. It waits even on an interrupted
   * thread, since an interrupt is one of the ways in which a statement ends.
   */
  synchronized boolean awaitClosed() {
    long left = route.patience().closeWait().toNanos();
    long deadline = System.nanoTime() + left;
    boolean interrupted = false;
    while (!isSettled() && left > 0) {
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
    return isSettled();
  }

  /** Frees, after a while, the connections that a silent cluster would hold for ever. */
  void giveUpLater(QueryException reason) {
    var unused =
        Timers.after(
            route.patience().cleanUpLimit(),
            () -> {
              List<Call> calls;
              synchronized (this) {
                calls = List.copyOf(unsettled);
              }
              calls.forEach(call -> call.abandon(reason, route.patience().abortAfter()));
            });
  }

  private synchronized boolean isSettled() {
    return open.isEmpty() && unsettled.isEmpty();
  }

  private Reply register(Reply opened) {
    String id = opened.tree().path("id").asText();
    boolean late;
    synchronized (this) {
      open.add(id);
      late = ended;
    }
    if (late) {
      close(id);
    }
    return opened;
  }

  private synchronized CompletableFuture<Reply> track(Call call, CompletableFuture<Reply> done) {
    unsettled.add(call);
    var unused = done.whenComplete((reply, failure) -> settle(call));
    return done;
  }

  private synchronized void settle(Call call) {
    unsettled.remove(call);
    notifyAll();
  }
}
