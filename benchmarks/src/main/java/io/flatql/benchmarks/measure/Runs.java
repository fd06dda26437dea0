package io.flatql.benchmarks.measure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The wall times of some runs of one job, and its answer. */
public record Runs(List<Double> millis, Digest answer) {
  /** Runs the job for this long, and at least so many times. */
  public static Runs of(Callable<Digest> job, Duration time, int leastRuns) throws Exception {
    return inTurns(List.of(job), time, leastRuns).get(0);
  }

  /** Runs the jobs one after another, again and again, for this long and at least so many times. */
  public static List<Runs> inTurns(List<Callable<Digest>> jobs, Duration time, int leastRuns)
      throws Exception {
    List<List<Double>> millis = jobs.stream().<List<Double>>map(job -> new ArrayList<>()).toList();
    long end = System.nanoTime() + time.toNanos();
    while (true) {
      List<Runs> runs = new ArrayList<>();
      for (int i = 0; i < jobs.size(); i++) {
        long start = System.nanoTime();
        Digest answer = jobs.get(i).call();
        millis.get(i).add((System.nanoTime() - start) / 1e6);
        runs.add(new Runs(millis.get(i), answer));
      }
      if (millis.get(0).size() >= leastRuns && System.nanoTime() > end) {
        return runs;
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
