package io.flatql.es.client;

import static io.flatql.es.client.Impatient.COUNT;
import static io.flatql.es.client.Impatient.OPEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import co.elastic.clients.elasticsearch.ElasticsearchAsyncClient;
import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.planner.error.ErrorCode;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.FaultProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The real client and a real node, with a proxy between them. */
@Timeout(60)
class FaultyNetworkTest {
  private static final int POOL_SIZE = 10;
  private static final Request SEARCH =
      Request.to(Api.SEARCH, "client_items").withFormat(ReplyFormat.SMILE);

  private final FaultProxy proxy = FaultProxy.to(TestCluster.shared().url());
  private final ElasticsearchClient client = TestCluster.shared().newClient(proxy.url());
  private final ClusterClient cluster = Impatient.over(client);
  private final Requests requests = cluster.open();

  @BeforeAll
  @Timeout(600)
  static void load() {
    TestCluster.shared().createIndex("client_items", "{}");
    TestCluster.shared().load("client_items", "{\"n\": 1}", "{\"n\": 2}");
  }

  @AfterEach
  void close() {
    requests.close();
    proxy.close();
  }

  @Test
  void everyRequestSurvivesOneFaultInFive() {
    proxy.faults().failRandomly(0.2, 42);

    List<CompletableFuture<Reply>> replies =
        Stream.generate(() -> requests.send(SEARCH)).limit(200).toList();

    for (CompletableFuture<Reply> reply : replies) {
      assertThat(requests.await(reply).tree().findValuesAsText("n")).containsExactly("1", "2");
    }
    assertThat(proxy.faults().injected()).isGreaterThan(30);
  }

  @Test
  void readsTheErrorInsideTheClientsOwnException() {
    proxy.faults().failNext(1, Fault.CIRCUIT_BREAKER);

    ClusterException failure = failureOf(SEARCH.shrinkable());

    assertThat(failure.status()).isEqualTo(429);
    assertThat(failure.isTooLarge()).isTrue();
  }

  @Test
  void keepsTheReasonOfAnErrorInSmile() {
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.putObject("query").putObject("term").put("n", "many");

    assertThat(failureOf(SEARCH.withBody(body))).hasMessageContainingAll("client_items", "many");
    assertThat(proxy.requests()).isOne();
  }

  @Test
  void anOddNameReachesTheNodeAsAName() {
    ClusterException failure = failureOf(Request.to(Api.SEARCH, "client_items/_count?x=1#"));

    assertThat(failure.code()).isEqualTo(ErrorCode.UNKNOWN_TABLE);
    assertThat(failure.index()).isEqualTo("client_items/_count?x=1#");
  }

  @Test
  void doesNotRetryAPointInTimeThatIsGone() {
    String id = requests.fetch(OPEN).tree().path("id").asText();
    TestCluster.shared().request("DELETE", "/_pit", "{\"id\": \"" + id + "\"}");
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.putObject("pit").put("id", id);

    assertThat(failureOf(Request.to(Api.SEARCH).withBody(body)))
        .hasMessageContaining("point in time expired");
    assertThat(proxy.requests()).isEqualTo(2);
  }

  @Test
  void readsArrowAndItsWarnings() {
    ObjectNode body = JsonNodeFactory.instance.objectNode().put("query", "FROM client_items");

    Reply reply = requests.fetch(Request.to(Api.ESQL).withFormat(ReplyFormat.ARROW).withBody(body));

    assertThat(reply.format()).isEqualTo(ReplyFormat.ARROW);
    assertThat(reply.warnings()).singleElement().asString().contains("default limit");
  }

  @Test
  void burstsOfCancelsLeaveTheConnectionPoolWhole() throws InterruptedException {
    for (int burst = 0; burst < 100; burst++) {
      try (Requests cancelled = cluster.open()) {
        for (int i = 0; i < POOL_SIZE; i++) {
          var unused = cancelled.send(COUNT);
        }
      }
    }
    requests.fetch(COUNT);

    assertAllConnectionsWork();
  }

  @Test
  void takesItsConnectionsBackFromASilentServer() throws InterruptedException {
    proxy.faults().goSilent();
    for (int i = 0; i < POOL_SIZE; i++) {
      var unused = requests.send(COUNT);
    }
    awaitArrivals(POOL_SIZE);
    requests.close();

    assertAllConnectionsWork();
  }

  @Test
  void abandoningMoreSearchesThanThePoolHoldsLeavesItWhole() throws InterruptedException {
    proxy.faults().goSilent();
    for (int i = 0; i < 2 * POOL_SIZE; i++) {
      try (Requests abandoned = cluster.open()) {
        var unused = abandoned.send(COUNT);
      }
    }
    // The last arrive only when the earlier ones have been aborted.
    awaitArrivals(2 * POOL_SIZE);

    assertAllConnectionsWork();
  }

  /** While the proxy holds them all, each request that arrives has a connection of its own. */
  private void assertAllConnectionsWork() throws InterruptedException {
    proxy.faults().goSilent();
    int before = proxy.requests();
    ElasticsearchAsyncClient application = new ElasticsearchAsyncClient(client._transport());
    var counts =
        Stream.generate(() -> application.count(count -> count.index("client_items")))
            .limit(POOL_SIZE)
            .toList();
    awaitArrivals(before + POOL_SIZE);
    proxy.faults().heal();
    counts.forEach(count -> assertThat(count.join().count()).isEqualTo(2));
  }

  private void awaitArrivals(int total) throws InterruptedException {
    while (proxy.requests() < total) {
      Thread.sleep(5);
    }
  }

  private ClusterException failureOf(Request request) {
    return catchThrowableOfType(ClusterException.class, () -> requests.fetch(request));
  }
}
