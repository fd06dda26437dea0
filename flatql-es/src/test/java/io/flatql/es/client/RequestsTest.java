package io.flatql.es.client;

import static io.flatql.es.client.Impatient.COUNT;
import static io.flatql.es.client.Impatient.OPEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.snapshot.PointInTime;
import io.flatql.es.snapshot.PointsInTime;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.mock.MockElasticsearch;
import io.flatql.testkit.mock.RecordedRequest;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RequestsTest {

  private final MockElasticsearch mock = new MockElasticsearch();
  private final ClusterClient cluster = Impatient.over(mock.client());
  private final Requests requests = cluster.open();

  @BeforeEach
  void load() {
    mock.load("client_items", "{\"n\": 1}", "{\"n\": 2}");
  }

  @Test
  void decodesTheFormatThatCame() {
    Reply reply = requests.fetch(COUNT.withFormat(ReplyFormat.SMILE));

    assertThat(mock.requests().get(0).headers()).containsEntry("Accept", "application/smile");
    assertThat(reply.format()).isEqualTo(ReplyFormat.JSON);
    assertThat(reply.tree().at("/hits/total/value").asInt()).isEqualTo(2);
  }

  @Test
  void tracesEveryRequestAndKeepsTheApplicationsHeaders() {
    ElasticsearchClient traced =
        mock.client()
            .withTransportOptions(
                options -> options.setHeader("x-opaque-id", "shop").setHeader("Tenant", "a"));
    try (Requests statement = ClusterClient.of(traced).open()) {
      statement.fetch(COUNT);
      statement.release(COUNT);
    }

    assertThat(mock.requests())
        .hasSize(2)
        .allSatisfy(
            request -> {
              assertThat(request.headers().get("X-Opaque-Id")).isEqualTo("shop/flatql");
              assertThat(request.headers()).containsEntry("Tenant", "a");
            });
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"UNAUTHENTICATED", "FORBIDDEN"})
  void retriesAFaultThatPasses(Fault fault) {
    mock.faults().failNext(3, fault);

    assertThat(requests.fetch(COUNT).tree().at("/hits/total/value").asInt()).isEqualTo(2);
    assertThat(mock.requests()).hasSize(4);
  }

  @Test
  void givesUpOnALastingFault() {
    mock.faults().failNext(100, Fault.REJECTED);

    ClusterException failure = failureOf(COUNT);

    assertThat(mock.requests()).hasSize(RetryPolicy.MOST_ATTEMPTS);
    assertThat(failure.status()).isEqualTo(429);
    assertThat(failure).hasMessageContainingAll("client_items", "es_rejected_execution_exception");
  }

  @Test
  void reportsACircuitBreakerToASenderThatCanShrink() {
    mock.faults().failNext(1, Fault.CIRCUIT_BREAKER);

    assertThat(failureOf(COUNT.shrinkable()).isTooLarge()).isTrue();
    assertThat(mock.requests()).hasSize(1);
  }

  @Test
  void namesWhatAccessLacksButNotWho() {
    mock.faults().failNext(1, Fault.FORBIDDEN);
    mock.faults().failNext(1, Fault.UNAUTHENTICATED);

    List<ClusterException> failures = List.of(failureOf(COUNT), failureOf(COUNT));

    assertThat(failures.get(0)).hasMessageContainingAll("client_items", "[read,all]");
    assertThat(failures.get(1)).hasMessageContaining("credentials");
    for (ClusterException failure : failures) {
      assertThat(failure.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
      assertThat(failure).hasNoCause().hasMessageNotContaining("tester");
    }
  }

  @Test
  void closingEndsWaitingAndSendsNothingThatWasQueued() {
    mock.faults().goSilent();
    List<CompletableFuture<Reply>> replies =
        Stream.generate(() -> requests.send(COUNT)).limit(20).toList();

    requests.close();

    replies.forEach(
        reply -> assertThatThrownBy(() -> requests.await(reply)).hasMessageContaining("cancelled"));
    assertThatThrownBy(() -> requests.fetch(COUNT)).hasMessageContaining("cancelled");
    mock.faults().heal();
    assertThat(mock.requests()).hasSize(RequestScheduler.MOST_SMALL_REQUESTS);
  }

  @Test
  void aTimeOutEndsAWaitOnASilentCluster() {
    mock.faults().goSilent();
    try (Requests timed = cluster.open(new Cancellation(Duration.ofMillis(25)))) {
      assertThatThrownBy(() -> timed.fetch(COUNT)).hasMessageContaining("time-out");
    }
  }

  @Test
  void anInterruptEndsAWaitAndIsKept() {
    PointsInTime points = new PointsInTime(requests, new ClusterProfile());
    open(points);
    mock.faults().goSilent();
    Thread.currentThread().interrupt();

    QueryException failure =
        catchThrowableOfType(QueryException.class, () -> requests.fetch(COUNT));
    mock.faults().heal();
    points.close();
    requests.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure.code()).isEqualTo(ErrorCode.CANCELLED);
    assertThat(mock.openSearchContexts()).isZero();
  }

  @Test
  void closesEachPointInTimeOnce() {
    PointsInTime points = new PointsInTime(requests, new ClusterProfile());
    PointInTime early = open(points);
    open(points);
    points.close(early);
    assertThat(mock.openSearchContexts()).isOne();

    points.close();
    points.close();
    requests.close();

    assertThat(mock.openSearchContexts()).isZero();
    assertThat(mock.requests())
        .extracting(RecordedRequest::method)
        .containsExactly("POST", "POST", "DELETE", "DELETE");
  }

  @Test
  void closesAPointInTimeThatOpensAfterTheEnd() {
    mock.faults().goSilent();
    try (Requests timed = cluster.open(new Cancellation(Duration.ofMillis(25)));
        PointsInTime points = new PointsInTime(timed, new ClusterProfile())) {
      assertThatThrownBy(() -> open(points)).hasMessageContaining("time-out");
    }

    mock.faults().heal();

    assertThat(mock.requests())
        .extracting(RecordedRequest::method)
        .containsExactly("POST", "DELETE");
    assertThat(mock.openSearchContexts()).isZero();
  }

  @Test
  void sharesStatePerClientWithoutKeepingTheClientAlive() {
    ElasticsearchClient client = new ElasticsearchClient(mock.client()._transport());
    ClusterClient shared = ClusterClient.of(client);
    assertThat(ClusterClient.of(client))
        .isSameAs(shared)
        .isNotSameAs(ClusterClient.of(mock.client()));
    assertThat(shared.shared(Object.class, Object::new))
        .isSameAs(shared.shared(Object.class, Object::new));

    WeakReference<ElasticsearchClient> reference = new WeakReference<>(client);
    client = null;
    System.gc();

    assertThat(reference.get()).isNull();
    assertThat(mock.requests()).isEmpty();
  }

  @Test
  void explainsWhyAClientWithoutATransportCannotWork() {
    assertThatThrownBy(() -> ClusterClient.of(new ElasticsearchClient(null, null)))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("MockElasticsearch");
  }

  private static PointInTime open(PointsInTime points) {
    return points.open(OPEN.target(), null, Duration.ofMinutes(1), request -> request);
  }

  private ClusterException failureOf(Request request) {
    return catchThrowableOfType(ClusterException.class, () -> requests.fetch(request));
  }
}
