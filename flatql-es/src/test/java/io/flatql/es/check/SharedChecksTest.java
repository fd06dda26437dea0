package io.flatql.es.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedChecksTest {
  private static final Request CHECK = Request.to(Api.GET_INDEX, "t");

  private final MockElasticsearch mock = new MockElasticsearch();
  private final SharedChecks shared = new SharedChecks();

  @BeforeEach
  void holdRequests() {
    mock.createIndex("t", "{}");
    mock.faults().goSilent();
  }

  @Test
  void laterStatementsShareARequestThatIsSentAfterTheyAsked() {
    try (Requests requests = open()) {
      CompletableFuture<Reply> first = shared.send(CHECK, true, requests);
      List<CompletableFuture<Reply>> later =
          Stream.generate(() -> shared.send(CHECK, true, requests)).limit(30).toList();
      assertThat(mock.requests()).hasSize(1);

      mock.faults().heal();

      Reply second = requests.await(later.get(0));
      assertThat(second).isNotSameAs(requests.await(first));
      assertThat(later).allMatch(reply -> requests.await(reply).equals(second));
      assertThat(mock.requests()).hasSize(2);
    }
  }

  @Test
  void theEndOfTheSendingStatementFailsNoOther() {
    try (Requests patient = open()) {
      CompletableFuture<Reply> reply;
      try (Requests cancelled = open()) {
        var unusedFirst = shared.send(CHECK, true, cancelled);
        var unusedSecond = shared.send(CHECK, true, cancelled);
        reply = shared.send(CHECK, true, patient);
      }
      mock.faults().heal();

      assertThat(patient.await(reply).tree().has("t")).isTrue();
    }
  }

  private Requests open() {
    return ClusterClient.of(mock.client()).open();
  }
}
