package io.flatql.benchmarks.service;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that each make one call after another. */
final class Callers {
  /** Calls that end in this first share of a run, while connections open, are not measured. */
  private static final int RAMP_SHARE = 4;

  record Figures(double callsPerSecond, double medianMillis) {}

  private Callers() {}

  static Figures measure(int callers, Duration time, Callable<?> call)
      throws InterruptedException, ExecutionException {
    long from = System.nanoTime() + time.toNanos() / RAMP_SHARE;
    long to = from + time.toNanos();
    Callable<List<Long>> caller = () -> repeat(call, from, to);
    List<Long> nanos = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    try {
      for (Future<List<Long>> times : threads.invokeAll(Collections.nCopies(callers, caller))) {
        nanos.addAll(times.get());
      }
    } finally {
      threads.shutdown();
    }
    Collections.sort(nanos);
    return new Figures(
        nanos.size() * 1e9 / time.toNanos(),
        nanos.isEmpty() ? Double.NaN : nanos.get(nanos.size() / 2) / 1e6);
  }

  /** The times of the calls that end between two moments. */
  private static List<Long> repeat(Callable<?> call, long from, long to) throws Exception {
    List<Long> nanos = new ArrayList<>();
    for (long start = System.nanoTime(); start < to; ) {
      call.call();
      long end = System.nanoTime();
      if (end >= from && end < to) {
        nanos.add(end - start);
      }
      start = end;
    }
    return nanos;
  }
}
