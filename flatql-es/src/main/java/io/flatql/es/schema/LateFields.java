package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.pushdown.Capability;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Finds fields that were mapped only after documents had been written with them, so that those
 * documents have the value in {@code _source} alone. Elasticsearch keeps no record of that. A field
 * is cleared if the index's mapping has never changed, and otherwise by a {@link LateValueSearch}.
 */
final class LateFields {
  private static final int FIELDS_PER_SEARCH = 100;

  /** For one statement, over all its shards. */
  private static final long MOST_DOCUMENTS = 1_000_000;

  private static final long FEWEST_DOCUMENTS_PER_SEARCH = 1_000;

  /** Documents written just before a mapping changed may take this long to become visible. */
  private static final Duration REFRESH_TIME = Duration.ofSeconds(5);

  private final TableSchema schema;
  private final Requests requests;
  private final boolean asksNested;

  LateFields(TableSchema schema, Requests requests, Set<Capability> capabilities) {
    this.asksNested = capabilities.contains(Capability.EXPENSIVE_QUERIES);
    this.schema = schema;
    this.requests = requests;
  }

  /** Whether a field behind these columns could be late in some index, and was not looked at. */
  boolean anyUnchecked(Collection<String> columns) {
    return schema.indices().stream().anyMatch(index -> !unchecked(index, columns).isEmpty());
  }

  /** Notes which of the columns' fields are late in these indices. */
  void check(List<ConcreteIndex> indices, Collection<String> columns) {
    Map<ConcreteIndex, List<Leaf>> leaves = new LinkedHashMap<>();
    indices.forEach(index -> leaves.put(index, unchecked(index, columns)));
    leaves.values().removeIf(List::isEmpty);
    if (leaves.isEmpty()) {
      return;
    }
    boolean isAllVisible = schema.age().compareTo(REFRESH_TIME) > 0;
    JsonNode history = mappingHistory();
    List<LateValueSearch> searches = new ArrayList<>();
    leaves.forEach(
        (index, some) -> {
          if (!isAsCreated(index, history)) {
            searches.addAll(searches(index, some));
          }
        });
    run(searches);
    for (LateValueSearch search : searches) {
      search.lateColumns().forEach(schema.notes(search.index())::noteLate);
      if (!isAllVisible) {
        leaves.computeIfPresent(
            search.index(), (index, some) -> some.stream().filter(search::isIndexed).toList());
      }
    }
    leaves.forEach(
        (index, some) ->
            some.forEach(leaf -> schema.notes(index).markChecked(schema.target(), leaf.name())));
  }

  private List<Leaf> unchecked(ConcreteIndex index, Collection<String> columns) {
    IndexMapping mapping = index.mapping();
    if (index.isMock() || !mapping.mayHaveLateFields()) {
      return List.of();
    }
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(mapping.field(column)))
        .filter(mapping::mayBeLate)
        .filter(field -> asksNested || field.type() != FieldType.NESTED)
        .flatMap(Leaf::of)
        .filter(leaf -> !schema.notes(index).isChecked(schema.target(), leaf.name()))
        .distinct()
        .toList();
  }

  /** How often each index's mapping has changed, if the user may know. */
  private JsonNode mappingHistory() {
    String each = "metadata.indices.*.";
    Request request =
        Request.to(Api.INDEX_METADATA, schema.target())
            .withParameter("filter_path", each + "mapping_version," + each + "settings.index.uuid");
    try {
      return requests.fetch(request).tree().at("/metadata/indices");
    } catch (ClusterException refused) {
      return MissingNode.getInstance();
    }
  }

  private static boolean isAsCreated(ConcreteIndex index, JsonNode history) {
    JsonNode metadata = history.path(index.name());
    return metadata.path("mapping_version").asLong() == 1
        && metadata.at("/settings/index/uuid").asText().equals(index.uuid());
  }

  private List<LateValueSearch> searches(ConcreteIndex index, List<Leaf> leaves) {
    List<LateValueSearch> searches = new ArrayList<>();
    for (int from = 0; from < leaves.size(); from += FIELDS_PER_SEARCH) {
      List<Leaf> some = leaves.subList(from, Math.min(leaves.size(), from + FIELDS_PER_SEARCH));
      for (int shard = 0; shard < index.shards(); shard++) {
        searches.add(new LateValueSearch(schema.target(), index, shard, some));
      }
    }
    return searches;
  }

  /** Takes all the searches a step further at a time, so that their requests overlap. */
  private void run(List<LateValueSearch> searches) {
    long share =
        Math.max(FEWEST_DOCUMENTS_PER_SEARCH, MOST_DOCUMENTS / Math.max(1, searches.size()));
    List<LateValueSearch> running = new ArrayList<>(searches);
    while (!running.isEmpty()) {
      Deque<CompletableFuture<Reply>> replies = new ArrayDeque<>();
      running.forEach(search -> replies.add(requests.send(search.request(share))));
      running.forEach(search -> search.accept(requests.await(replies.remove()).tree(), share));
      running.removeIf(LateValueSearch::isDone);
    }
  }
}
