package io.flatql.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ElasticsearchExtension.class)
class TestClusterTest {
  record Visit(String page, LocalDate day) {}

  @Test
  void loadsRecordsThatEsqlCanRead(TestCluster cluster) {
    cluster.createIndex("kit_visits", "{}");
    cluster.load("kit_visits", List.of(new Visit("home", LocalDate.of(2026, 3, 1))));

    JsonNode reply =
        cluster.request(
            "POST", "/_query", "{\"query\": \"FROM kit_visits | KEEP day, page | LIMIT 9\"}");

    assertThat(reply.path("values")).hasToString("[[\"2026-03-01T00:00:00.000Z\",\"home\"]]");
  }

  @Test
  void takesMetadataOnlyFromTheTopOfADocument(TestCluster cluster) {
    cluster.createIndex("kit_metadata", "{}");
    cluster.load("kit_metadata", "{\"_id\": 7,\n\"_routing\": \"r\", \"owner\": {\"_id\": 1}}");

    JsonNode hit = cluster.request("GET", "/kit_metadata/_search").at("/hits/hits/0");

    assertThat(hit.path("_id").asText()).isEqualTo("7");
    assertThat(hit.path("_routing").asText()).isEqualTo("r");
    assertThat(hit.path("_source")).hasToString("{\"owner\":{\"_id\":1}}");
  }

  @Test
  void loadsMoreThanOneBatch(TestCluster cluster, ElasticsearchClient client) throws IOException {
    cluster.createIndex("kit_batches", "{\"mappings\": {\"dynamic\": false}}");
    cluster.load(
        "kit_batches",
        IntStream.range(0, 50).mapToObj(i -> Map.of("text", "x".repeat(100_000))).toList());

    assertThat(client.count(count -> count.index("kit_batches")).count()).isEqualTo(50);
  }

  @Test
  void reportsARefusedDocument(TestCluster cluster) {
    cluster.createIndex(
        "kit_refused", "{\"mappings\": {\"properties\": {\"n\": {\"type\": \"long\"}}}}");

    assertThatThrownBy(() -> cluster.load("kit_refused", "{\"n\": \"many\"}"))
        .hasMessageContaining("failed to parse field [n]");
  }

  @Test
  void theSharedClusterOutlivesClose(TestCluster cluster) {
    cluster.close();

    assertThat(TestCluster.shared().request("GET", "/_cluster/health").has("status")).isTrue();
  }
}
