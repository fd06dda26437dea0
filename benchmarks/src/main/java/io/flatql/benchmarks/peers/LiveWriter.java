package io.flatql.benchmarks.peers;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestCluster;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps writing some orders again, unchanged, so that the index is live and every answer stays the
 * same.
 */
final class LiveWriter implements AutoCloseable {
  private static final int PAUSE_MILLIS = 50;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> writing;

  LiveWriter(TestCluster cluster) {
    String sample = "{\"size\":1000,\"query\":{\"function_score\":{\"random_score\":{}}}}";
    JsonNode orders = cluster.request("POST", "/orders/_search", sample).at("/hits/hits");
    AtomicInteger written = new AtomicInteger();
    Runnable write =
        () -> {
          JsonNode order = orders.path(written.getAndIncrement() % orders.size());
          cluster.request(
              "PUT",
              "/orders/_doc/" + order.path("_id").asText(),
              order.path("_source").toString());
        };
    writing = timer.scheduleWithFixedDelay(write, 0, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    boolean failed = writing.isDone();
    timer.shutdown();
    if (failed) {
      throw new IllegalStateException("The writer stopped before the measurements did");
    }
  }
}
