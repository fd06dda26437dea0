package io.flatql.es.client;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import java.time.Duration;

/** Clients whose pauses are too short to slow a test down. */
final class Impatient {
  static final Request OPEN =
      Request.to(Api.OPEN_POINT_IN_TIME, "client_items").withParameter("keep_alive", "1m");
  static final Request COUNT = Request.to(Api.SEARCH, "client_items").withParameter("size", 0);

  private Impatient() {}

  static ClusterClient over(ElasticsearchClient client) {
    Duration brief = Duration.ofMillis(200);
    return new ClusterClient(
        client,
        new RequestScheduler(),
        new RetryPolicy(Duration.ofNanos(10_000), brief, Duration.ofSeconds(5), brief));
  }
}
