package io.flatql.es.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SnapshotTest {
  @Test
  @Timeout(60)
  void takesTheNewIdFromAReply() {
    TestCluster cluster = TestCluster.shared();
    cluster.createIndex("snapshot_items", "{}");
    try (FaultProxy proxy = FaultProxy.to(cluster.url());
        Requests requests = ClusterClient.of(cluster.newClient(proxy.url())).open();
        PointsInTime owner = new PointsInTime(requests, new ClusterProfile())) {
      Snapshot snapshot = new Snapshot(owner, "snapshot_items");
      ObjectNode search = pinned(snapshot);
      String first = search.at("/pit/id").asText();
      String second =
          cluster.request("POST", "/snapshot_items/_pit?keep_alive=1m").path("id").asText();
      proxy.alterReplies(reply -> new String(reply, UTF_8).replace(first, second).getBytes(UTF_8));

      requests.await(
          snapshot.send(
              Request.to(Api.SEARCH).withParameter("filter_path", "hits").withBody(search)));

      // The thread that delivered the reply may still be reading it.
      while (!pinned(snapshot).at("/pit/id").asText().equals(second) && !Thread.interrupted()) {
        LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
      }
      assertThat(pinned(snapshot).at("/pit/id").asText()).isEqualTo(second).isNotEqualTo(first);
      owner.close(new PointInTime(first));
    }
  }

  @Test
  @Timeout(60)
  void renewsItsPointInTimeAgainAndAgain() throws InterruptedException {
    TestCluster cluster = TestCluster.shared();
    cluster.createIndex("snapshot_items", "{}");
    try (FaultProxy proxy = FaultProxy.to(cluster.url());
        Requests requests = ClusterClient.of(cluster.newClient(proxy.url())).open();
        PointsInTime owner = new PointsInTime(requests, new ClusterProfile())) {
      Snapshot snapshot = new Snapshot(owner, "snapshot_items", Duration.ofMillis(20));
      pinned(snapshot);
      CountDownLatch renewals = new CountDownLatch(3);
      proxy.beforeEachRequest(renewals::countDown);

      assertThat(renewals.await(30, TimeUnit.SECONDS)).isTrue();
      snapshot.close();
    }
  }

  private static ObjectNode pinned(Snapshot snapshot) {
    ObjectNode search = JsonNodeFactory.instance.objectNode();
    snapshot.pin(search, null, request -> request);
    return search;
  }
}
