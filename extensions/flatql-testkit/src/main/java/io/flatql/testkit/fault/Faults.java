package io.flatql.testkit.fault;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Decides which requests go wrong. At first none does. It may be changed at any time. */
public final class Faults {
  private static final List<Fault> PASSING =
      Stream.of(Fault.values()).filter(Fault::passes).toList();

  private record Planned(String pathPart, Fault fault, AtomicInteger left) {}

  private final List<Planned> planned = new ArrayList<>();
  private CompletableFuture<Void> answering = CompletableFuture.completedFuture(null);
  private Random random = new Random(0);
  private double share;
  private int injected;

  /** Fails the next requests, whatever they are. */
  public void failNext(int count, Fault fault) {
    failNext(count, fault, "");
  }

  /** Fails the next requests whose path contains the text, such as {@code _search}. */
  public synchronized void failNext(int count, Fault fault, String pathPart) {
    planned.add(new Planned(pathPart, fault, new AtomicInteger(count)));
  }

  /** Fails a share of all requests, from 0 to 1, each with one of the faults that pass. */
  public synchronized void failRandomly(double share, long seed) {
    this.share = share;
    this.random = new Random(seed);
  }

  /** Accepts requests and holds them unanswered, until {@link #heal()}. */
  public synchronized void goSilent() {
    if (answering.isDone()) {
      answering = new CompletableFuture<>();
    }
  }

  /** Ends all faults, and lets the requests that were held go on. */
  public void heal() {
    CompletableFuture<Void> held;
    synchronized (this) {
      planned.clear();
      share = 0;
      held = answering;
    }
    held.complete(null);
  }

  /** How many requests have been made to fail. */
  public synchronized int injected() {
    return injected;
  }

  /** The fate of a request that has just arrived, which is not known until any silence ends. */
  public synchronized CompletableFuture<Optional<Fault>> decide(String path) {
    Optional<Fault> fault = draw(path);
    injected += fault.isPresent() ? 1 : 0;
    return answering.thenApply(ended -> fault);
  }

  private Optional<Fault> draw(String path) {
    planned.removeIf(next -> next.left().get() <= 0);
    for (Planned next : planned) {
      if (path.contains(next.pathPart())) {
        next.left().decrementAndGet();
        return Optional.of(next.fault());
      }
    }
    return random.nextDouble() < share
        ? Optional.of(PASSING.get(random.nextInt(PASSING.size())))
        : Optional.empty();
  }
}
