package io.flatql.es.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappingSettings;
import io.flatql.es.mapping.MappingSettings.LateField;
import io.flatql.es.pushdown.Dsl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LateValueSearchTest {
  private static final long MOST_DOCUMENTS = 1_000_000;

  @Test
  void aFieldWithTooManyOlderDocumentsIsTakenToBeLateAndTheOthersAreStillCleared() {
    ObjectNode mappings = Dsl.object();
    Stream.of("common", "recent", "absent")
        .forEach(name -> mappings.withObject("/properties/" + name).put("type", "long"));
    IndexMapping mapping =
        IndexMapping.parse(mappings, MappingSettings.of(Map.of()), new HashMap<>());
    ConcreteIndex index = ConcreteIndex.of("i", Map.of("index.max_result_window", "3"), mapping);
    List<Leaf> leaves =
        mapping.listed().values().stream()
            .flatMap(field -> Leaf.of(field, mapping.settings()).stream())
            .toList();
    Lateness notes = new Lateness();
    LateValueSearch.Allowance allowance = new LateValueSearch.Allowance();
    LateValueSearch search = new LateValueSearch("i", index, 0, leaves, notes);

    search.accept(reply(0, hit(2, "common"), hit(5_000, "recent")), allowance);
    search.accept(reply(MOST_DOCUMENTS + 1, hit(0), hit(1), hit(2, "common")), allowance);
    assertThat(search.request().body().path("_source")).hasToString("[\"common\"]");
    search.accept(reply(0), allowance);
    search.accept(reply(0), allowance);

    assertThat(search.isDone()).isTrue();
    assertThat(notes.lateFields())
        .containsOnly(new LateField("recent", 8_192), new LateField("absent", Long.MAX_VALUE));
  }

  private static JsonNode reply(long total, JsonNode... hits) {
    ObjectNode reply = Dsl.object();
    reply.withObject("/hits/total").put("value", total);
    reply.withArray("/hits/hits").addAll(List.of(hits));
    return reply;
  }

  private static JsonNode hit(long number, String... indexed) {
    ObjectNode hit = Dsl.object();
    hit.putArray("sort").add(number);
    Stream.of(indexed).forEach(hit.putArray("matched_queries")::add);
    return hit;
  }
}
