package io.flatql.benchmarks.measure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The wall times of some runs of one job, and its answer. */
public record Runs(List<Double> millis, Digest answer) {
  /** Runs the job for this long, and at least so many times. */
  public static Runs of(Callable<Digest> job, Duration time, int leastRuns) throws Exception {
    List<Double> millis = new ArrayList<>();
    long end = System.nanoTime() + time.toNanos();
    while (true) {
      long start = System.nanoTime();
      Digest answer = job.call();
      millis.add((System.nanoTime() - start) / 1e6);
      if (millis.size() >= leastRuns && System.nanoTime() > end) {
        return new Runs(millis, answer);
      }
    }
  }

  public double median() {
    return median(millis);
  }

  /** Of an even number of times, the lower of the middle two. */
  public static double median(List<Double> times) {
    return times.stream().sorted().toList().get((times.size() - 1) / 2);
  }
}
