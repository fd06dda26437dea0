package io.flatql.benchmarks.peers;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.benchmarks.measure.Runs;
import io.flatql.testkit.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one run of a workload costs.
 *
 * @param millis the median wall time
 * @param bytes the mean size of the cluster's replies
 * @param clusterMillis the mean CPU time of the cluster
 */
record Measurement(double millis, double bytes, double clusterMillis, Digest answer) {
  /**
   * Code that runs once a statement takes thousands of them to be compiled, here and in the
   * cluster.
   */
  private static final int RUNS_OF_A_SHORT_WORKLOAD = 100;

  private static final int LONGER_WARM_UP = 6;

  /** The cluster refreshes its process statistics once a second. */
  private static final Duration STATISTICS_AGE = Duration.ofMillis(1_050);

  /**
   * Warms up for the given time, and then measures for as long and at least {@code leastRuns}
   * times.
   */
  static Measurement of(
      Job job, AtomicInteger counter, TestCluster cluster, Duration time, int leastRuns)
      throws Exception {
    // Run 0 has the same literals for every contender, so its answers can be compared.
    Runs first = Runs.of(() -> job.run(0), Duration.ZERO, 1);
    Callable<Digest> run = job.numberedBy(counter);
    if (first.median() < time.toMillis()
        && Runs.of(run, time, 1).millis().size() >= RUNS_OF_A_SHORT_WORKLOAD) {
      Runs.of(run, time.multipliedBy(LONGER_WARM_UP), 1);
    }
    Counters before = Counters.of(cluster);
    Runs runs = Runs.of(run, time, leastRuns);
    Counters after = Counters.of(cluster);
    int count = runs.millis().size();
    return new Measurement(
        runs.median(),
        (double) (after.bytes() - before.bytes()) / count,
        (double) (after.cpuMillis() - before.cpuMillis()) / count,
        first.answer());
  }

  private record Counters(long bytes, long cpuMillis) {
    private static long lastRead = System.nanoTime();

    static Counters of(TestCluster cluster) throws InterruptedException {
      TimeUnit.NANOSECONDS.sleep(lastRead + STATISTICS_AGE.toNanos() - System.nanoTime());
      long bytes = 0;
      long cpuMillis = 0;
      for (JsonNode node : cluster.request("GET", "/_nodes/stats/process,http").path("nodes")) {
        cpuMillis += node.at("/process/cpu/total_in_millis").asLong();
        for (Map.Entry<String, JsonNode> route : node.at("/http/routes").properties()) {
          bytes +=
              route.getKey().startsWith("/_nodes")
                  ? 0
                  : route.getValue().at("/responses/total_size_in_bytes").asLong();
        }
      }
      lastRead = System.nanoTime();
      return new Counters(bytes, cpuMillis);
    }
  }
}
