package io.flatql.es.client;

import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the requests in flight on one connection pool, and shares them between statements. A free
 * place goes to the statement with the fewest requests in flight, then to the one that has waited
 * longest, and the last place is kept for a statement that has none. No thread waits here.
 */
final class Gate {
  /** Leaves the application four of the ten connections that a client has to each node. */
  static final int PLACES = 6;

  private final Set<Lane> waiting = new LinkedHashSet<>();
  private int inFlight;

  /** Work that holds a place from when it is started until its future completes. */
  private record Admission(Lane lane, Supplier<CompletableFuture<?>> work) {}

  /** One statement's queue. */
  final class Lane {
    private final Queue<Admission> queue = new ArrayDeque<>();
    private int running;

    /** Starts the work, which must not throw, now or on the thread that frees a place for it. */
    void submit(Supplier<CompletableFuture<?>> work) {
      synchronized (Gate.this) {
        queue.add(new Admission(this, work));
        waiting.add(this);
      }
      admit();
    }
  }

  Lane newLane() {
    return new Lane();
  }

  private void admit() {
    for (Admission next = take(); next != null; next = take()) {
      Lane lane = next.lane();
      CompletableFuture<?> work = next.work().get();
      if (work.isDone()) {
        // Looping, where a callback would recurse once for each request that fails at once.
        release(lane);
      } else {
        var unused =
            work.whenComplete(
                (result, failure) -> {
                  release(lane);
                  admit();
                });
      }
    }
  }

  private synchronized @Nullable Admission take() {
    Lane chosen = null;
    for (Lane lane : waiting) {
      if (chosen == null || lane.running < chosen.running) {
        chosen = lane;
      }
      if (chosen.running == 0) {
        break;
      }
    }
    if (chosen == null || inFlight >= (chosen.running == 0 ? PLACES : PLACES - 1)) {
      return null;
    }
    inFlight++;
    chosen.running++;
    Admission admission = chosen.queue.remove();
    waiting.remove(chosen);
    if (!chosen.queue.isEmpty()) {
      waiting.add(chosen);
    }
    return admission;
  }

  private synchronized void release(Lane lane) {
    inFlight--;
    lane.running--;
  }
}
