package io.flatql.testkit.mock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch._types.ElasticsearchException;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.fault.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MockElasticsearchTest {
  private final MockElasticsearch mock = new MockElasticsearch();

  record Item(int number) {}

  @BeforeEach
  void load() {
    mock.load("items", IntStream.range(0, 25).mapToObj(Item::new).toList());
  }

  @Test
  void answersAndRecordsTypedCalls() throws IOException {
    Item found =
        mock.client()
            .search(
                search ->
                    search
                        .index("items")
                        .query(query -> query.term(term -> term.field("number").value(7))),
                Item.class)
            .hits()
            .hits()
            .get(0)
            .source();

    assertThat(found).isEqualTo(new Item(7));
    assertThat(mock.requests()).extracting(RecordedRequest::path).containsExactly("/items/_search");
    assertThat(mock.requests().get(0).json().at("/query/term/number/value").asInt()).isEqualTo(7);
  }

  @Test
  void pagesTheSlicesOfASnapshot() {
    String id = mock.request("POST", "/items/_pit?keep_alive=1m").path("id").asText();
    mock.load("items", List.of(Map.of("number", 99)));
    List<Integer> numbers = new ArrayList<>();
    for (int slice = 0; slice < 3; slice++) {
      String after = "";
      while (true) {
        String body =
            """
            {"pit": {"id": "%s"}, "slice": {"id": %d, "max": 3}, "size": 4, "sort": ["_doc", "_shard_doc"]%s}"""
                .formatted(id, slice, after);
        JsonNode hits = mock.request("POST", "/_search", body).at("/hits/hits");
        if (hits.isEmpty()) {
          break;
        }
        hits.forEach(hit -> numbers.add(hit.at("/_source/number").asInt()));
        after = ", \"search_after\": " + hits.get(hits.size() - 1).path("sort");
      }
    }

    assertThat(numbers)
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 25).boxed().toList());
    assertThat(mock.openSearchContexts()).isOne();
    mock.request("DELETE", "/_pit", "{\"id\": \"" + id + "\"}");
    assertThat(mock.openSearchContexts()).isZero();
  }

  @Test
  void pointsToARealNodeForPhrases() {
    assertThatThrownBy(
            () ->
                mock.request(
                    "POST", "/items/_search", "{\"query\": {\"match_phrase\": {\"a\": \"b\"}}}"))
        .hasMessageContaining("[match_phrase]")
        .hasMessageContaining("TestCluster");
  }

  @Test
  void knowsNoOtherIndex() {
    assertThatThrownBy(() -> mock.client().count(count -> count.index("itmes")))
        .isInstanceOf(ElasticsearchException.class)
        .hasMessageContaining("index_not_found_exception");
  }

  @Test
  void failsOnlyTheChosenRequests() throws IOException {
    mock.faults().failNext(1, Fault.RESET, "_count");

    assertThat(mock.client().indices().getMapping(get -> get.index("items")).result())
        .containsKey("items");
    assertThatThrownBy(() -> mock.client().count()).isInstanceOf(IOException.class);
    assertThat(mock.client().count().count()).isEqualTo(25);
  }
}
