package io.flatql.es.client;

import io.flatql.engine.trace.RequestPurpose;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Bounds the extra parallelism of large reads on one connection pool. A statement's own next page
 * never waits, as a search by hand would not. A further page waits until few enough pages are in
 * flight, and the statement with the fewest goes first. No thread waits here.
 */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
final class RequestScheduler {
  /** Keeps a statement over hundreds of tables or shards from asking about all at once. */
  static final int MOST_SMALL_REQUESTS = 16;

  /** The usual pool of ten has connections for this many, beside the application's requests. */
  private static final int SURELY_CONNECTED = 6;

  private final Set<Lane> waitingForPages = new LinkedHashSet<>();

  /** The oldest work in flight, with the time from which it has surely had a connection. */
  private final Map<CompletableFuture<?>, Long> connected = new HashMap<>();

  private final Set<CompletableFuture<?>> mayAwaitConnection = new LinkedHashSet<>();
  private int pagesInFlight;

  /** The requests of one kind of one statement. */
  private final class Lane {
    private final Queue<Supplier<CompletableFuture<?>>> queue = new ArrayDeque<>();
    private final boolean hasPages;
    private final int most;
    private int running;

    Lane(boolean hasPages, int most) {
      this.hasPages = hasPages;
      this.most = most;
    }

    boolean maySend() {
      return !queue.isEmpty() && (running == 0 || (hasPages ? pagesInFlight : running) < most);
    }
  }

  /** A request that may go now. */
  private record Turn(Lane lane, Supplier<CompletableFuture<?>> work) {}

  /** The requests of one statement. */
  final class Sender {
    private final Lane pages;
    private final Lane small = new Lane(false, MOST_SMALL_REQUESTS);
    private final Lane upkeep = new Lane(false, Integer.MAX_VALUE);

    private Sender(int mostPages) {
      pages = new Lane(true, mostPages);
    }

    /** Starts a request's work, which must not throw, now or on the thread that makes room. */
    void submit(Request request, Supplier<CompletableFuture<?>> work) {
      boolean isUpkeep = request.purpose() == RequestPurpose.POINT_IN_TIME;
      Lane lane = request.isPage() ? pages : isUpkeep ? upkeep : small;
      synchronized (RequestScheduler.this) {
        lane.queue.add(work);
        if (lane.hasPages) {
          waitingForPages.add(lane);
        }
      }
      send(lane);
    }

    /** How long work has been among the oldest in flight, which the pool serves first. */
    Duration timeConnected(CompletableFuture<?> work) {
      synchronized (RequestScheduler.this) {
        Long since = connected.get(work);
        return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
      }
    }
  }

  /** A statement's sender, whose further pages wait while the pool has that many in flight. */
  Sender newSender(int mostPages) {
    return new Sender(mostPages);
  }

  /** Sends what a change in the lane has made possible. */
  private void send(Lane changed) {
    for (Optional<Turn> next = take(changed); next.isPresent(); next = take(changed)) {
      Lane lane = next.get().lane();
      CompletableFuture<?> work = next.get().work().get();
      if (work.isDone()) {
        // Looping, where a callback would recurse once for each request that fails at once.
        addRunning(lane, -1);
      } else {
        synchronized (this) {
          mayAwaitConnection.add(work);
          noteConnected();
        }
        var unused =
            work.whenComplete(
                (result, failure) -> {
                  finish(lane, work);
                  send(lane);
                });
      }
    }
  }

  private synchronized Optional<Turn> take(Lane changed) {
    Optional<Lane> chosen =
        changed.hasPages
            ? waitingForPages.stream()
                .filter(Lane::maySend)
                .min(Comparator.comparingInt(lane -> lane.running))
            : Optional.of(changed).filter(Lane::maySend);
    return chosen.map(this::start);
  }

  private Turn start(Lane lane) {
    addRunning(lane, 1);
    Turn turn = new Turn(lane, lane.queue.remove());
    if (waitingForPages.remove(lane) && !lane.queue.isEmpty()) {
      waitingForPages.add(lane);
    }
    return turn;
  }

  private synchronized void finish(Lane lane, CompletableFuture<?> work) {
    connected.remove(work);
    mayAwaitConnection.remove(work);
    noteConnected();
    addRunning(lane, -1);
  }

  private void noteConnected() {
    Iterator<CompletableFuture<?>> oldest = mayAwaitConnection.iterator();
    while (connected.size() < SURELY_CONNECTED && oldest.hasNext()) {
      connected.put(oldest.next(), System.nanoTime());
      oldest.remove();
    }
  }

  private synchronized void addRunning(Lane lane, int change) {
    lane.running += change;
    pagesInFlight += lane.hasPages ? change : 0;
  }
}
