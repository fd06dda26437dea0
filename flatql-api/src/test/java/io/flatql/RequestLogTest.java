package io.flatql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.SentRequest.Outcome;
import io.flatql.SentRequest.Purpose;
import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.RequestOutcome;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.FaultProxy;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The requests of an explain are those on the wire. */
class RequestLogTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String JOIN =
      "SELECT o.n, s.name FROM logged_orders o JOIN logged_shops s ON s.id = o.shop";

  private final FaultProxy proxy = FaultProxy.to(CLUSTER.url());
  private final ElasticsearchClient client = CLUSTER.newClient(proxy.url());
  private final FlatQL flatql = FlatQL.builder(client).batchRows(16).build();

  @BeforeAll
  static void load() {
    CLUSTER.deleteIndex("logged_orders");
    CLUSTER.deleteIndex("logged_shops");
    CLUSTER.load("logged_orders", documents(400, "{\"n\": %1$d, \"shop\": %2$d}"));
    CLUSTER.load("logged_shops", documents(4, "{\"id\": %1$d, \"name\": \"shop %1$d\"}"));
  }

  @AfterEach
  void close() throws Exception {
    client.close();
    proxy.close();
  }

  @Test
  void holdsEveryRequestOfAColdAndAWarmStatement() {
    List<SentRequest> cold = flatql.query(JOIN).explain().requests();

    assertThat(cold).hasSize(proxy.requests());
    assertThat(cold.stream().mapToLong(SentRequest::replyBytes).sum())
        .isEqualTo(proxy.replyBytes());
    assertThat(cold)
        .extracting(SentRequest::purpose)
        .contains(Purpose.SCHEMA, Purpose.SAMPLE, Purpose.READ);
    assertThat(cold).extracting(SentRequest::start).isSorted();
    assertThat(cold)
        .filteredOn(request -> request.purpose() == Purpose.READ)
        .extracting(SentRequest::alias)
        .containsOnly("o", "s");

    Explain warm = flatql.query(JOIN).explain();

    assertThat(warm.requestCount()).isEqualTo(proxy.requests() - cold.size());
    assertThat(warm.requests()).extracting(SentRequest::purpose).doesNotContain(Purpose.SCHEMA);
  }

  @Test
  void holdsRetries() {
    proxy.faults().failNext(2, Fault.REJECTED);

    List<SentRequest> requests = flatql.query("FROM logged_shops").explain().requests();

    assertThat(requests).hasSize(proxy.requests());
    assertThat(requests)
        .filteredOn(request -> request.outcome() == Outcome.RETRIED)
        .extracting(SentRequest::status)
        .containsExactly(429, 429);
  }

  @Test
  void holdsTheMethodsPathsAndBodiesThatWereSent() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.load("shops", documents(4, "{\"id\": %d}"));

    Explain explain = FlatQL.connect(mock.client()).query("FROM shops WHERE id > 1").explain();

    assertThat(explain.requests())
        .map(sent -> sent.method() + sent.path().replaceFirst("\\?.*", "") + sent.body())
        .containsExactlyInAnyOrderElementsOf(
            mock.requests().stream().map(got -> got.method() + got.path() + got.body()).toList());
  }

  @Test
  void theLogAndTheFetchLimitSpanTheAttempts() {
    CLUSTER.deleteIndex("logged_growing");
    CLUSTER.load("logged_growing", documents(10, "{\"a\": %d}"));
    flatql.query("FROM logged_growing");
    CLUSTER.request("PUT", "/logged_growing/_doc/b?refresh=true", "{\"b\": 1}");
    int before = proxy.requests();

    Explain explain = flatql.query("FROM logged_growing").explain();

    assertThat(explain.requests()).hasSize(proxy.requests() - before);
    assertThat(explain.requests())
        .filteredOn(request -> request.purpose() == Purpose.READ)
        .extracting(SentRequest::attempt)
        .containsOnly(1, 2);

    CLUSTER.request("PUT", "/logged_growing/_doc/c?refresh=true", "{\"c\": 1}");
    Relation limited = flatql.sql("FROM logged_growing").fetchLimit(15);
    assertThatThrownBy(limited::fetch).hasMessageContaining("limit of 15 fetched rows");
    assertThat(limited.fetch().rows()).hasSize(12);
  }

  @Test
  void staysSmallHoweverMuchIsSent() {
    RequestLog log = new RequestLog();
    byte[] body = "x".repeat(10_000).getBytes(UTF_8);
    for (int i = 0; i < 100_000; i++) {
      log.begin(RequestPurpose.READ, null, "POST", "/_search", body)
          .end(RequestOutcome.SUCCEEDED, 200, 3);
    }

    assertThat(log.count()).isEqualTo(100_000);
    assertThat(log.replyBytes()).isEqualTo(300_000);
    assertThat(log.entries()).hasSize(RequestLog.MOST_ENTRIES);
    assertThat(log.entries().stream().mapToInt(entry -> entry.body().length()).sum())
        .isLessThan(500_000);
  }

  private static String[] documents(int count, String format) {
    return IntStream.range(0, count)
        .mapToObj(i -> format.formatted(i, i % 4))
        .toArray(String[]::new);
  }
}
