package io.flatql.es.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import co.elastic.clients.transport.rest5_client.low_level.RequestOptions;
import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.RequestOutcome;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ReplyMemoryTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int LENGTH = 200_000;
  private static final Request SEARCH = Request.to(Api.SEARCH, "client_letters");

  private final MemoryBudget budget = new MemoryBudget(64 << 20);
  private final RequestLog log = new RequestLog();
  private final Requests requests =
      ClusterClient.of(CLUSTER.client())
          .open(new Cancellation(null), log, StatementMemory.unqueued(budget), 1);

  @BeforeAll
  static void load() {
    CLUSTER.deleteIndex("client_letters");
    CLUSTER.load("client_letters", List.of(Map.of("text", "a ".repeat(LENGTH / 2))));
  }

  @AfterEach
  void close() {
    requests.close();
  }

  @Test
  void aReplyIsCountedUntilItIsReadOrGivenUp() {
    Reply reply = requests.fetch(SEARCH);
    assertThat(budget.used()).isGreaterThan(LENGTH);
    reply.tree();
    assertThat(budget.used()).isZero();

    CompletableFuture<Reply> unread = requests.send(SEARCH);
    unread.join();
    assertThat(budget.used()).isGreaterThan(LENGTH);
    unread.cancel(false);
    assertThat(budget.used()).isZero();
  }

  @Test
  void aReplyThatFindsNoRoomIsAskedForAgainWhenThereIs() throws InterruptedException {
    MemoryAccount other = new MemoryAccount(StatementMemory.unqueued(budget), () -> {});
    other.reserve("other").grow(budget.limit());
    CompletableFuture<Reply> reply = requests.send(SEARCH);
    while (log.entries().get(0).outcome() == RequestOutcome.RUNNING) {
      Thread.sleep(5);
    }
    other.close();

    assertThat(requests.await(reply).tree().findValue("text").asText()).hasSize(LENGTH);
    assertThat(log.entries())
        .extracting(RequestLog.Entry::outcome)
        .containsExactly(RequestOutcome.RETRIED, RequestOutcome.SUCCEEDED);
  }

  @Test
  void aReplyPastItsLimitIsTooLarge() {
    ClusterException failure =
        catchThrowableOfType(
            ClusterException.class, () -> requests.fetch(SEARCH.shrinkable(LENGTH / 2)));

    assertThat(failure.isTooLarge()).isTrue();
    assertThat(failure.droppedBytes()).isGreaterThan(LENGTH);
  }

  @Test
  void theTransportOfClient9KeepsOrDropsABodyToo() throws IOException {
    try (Rest5Client client = Rest5Client.builder(CLUSTER.url()).build()) {
      ReplyBuffer tight = new ReplyBuffer(length -> length < LENGTH / 2);

      assertThat(search(client, tight)).isEmpty();
      assertThat(tight.isDropped()).isTrue();
      assertThat(tight.length()).isGreaterThan(LENGTH);
      byte[] whole = search(client, new ReplyBuffer(any -> true));
      assertThat(ReplyFormat.JSON.mapper().readTree(whole).findValue("text").asText())
          .hasSize(LENGTH);
    }
  }

  private static byte[] search(Rest5Client client, ReplyBuffer body) throws IOException {
    var request =
        new co.elastic.clients.transport.rest5_client.low_level.Request("GET", SEARCH.path());
    request.setOptions(
        RequestOptions.DEFAULT.toBuilder()
            .setHttpAsyncResponseConsumerFactory(() -> new Rest5ClientConsumer(body)));
    return client.performRequest(request).getEntity().getContent().readAllBytes();
  }
}
