package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.LateDocuments;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The second step of a check, taken only on evidence: finds which indices have the late documents,
 * and narrows them down by sequence number, so that statements fetch few others.
 */
final class LateIndexLocator {
  /** Leaves room for the writes that raced the change of the mapping. */
  private static final long RACING_WRITES = 1_000;

  /** Each variant costs every statement a request, so more than these are merged into one. */
  private static final int MOST_VARIANTS = 4;

  private final CheckSearches searches;
  private final ComparisonAggregations comparisons;

  LateIndexLocator(CheckSearches searches, ComparisonAggregations comparisons) {
    this.searches = searches;
    this.comparisons = comparisons;
  }

  /** Searches the windows again, index by index, and adds to the indices' findings. */
  void locate(List<DocumentWindow> windows) {
    ObjectNode grouping = CheckSearches.byIndex(comparisons.indices().size());
    int numbers = numbersToList();
    List<CompletableFuture<Reply>> replies =
        Items.map(
            windows,
            window ->
                searches.send(
                    comparisons.indices(), comparisons.search(window, grouping, numbers)));
    List<JsonNode> buckets = Items.map(replies, searches::buckets);
    List<Runnable> endings = new ArrayList<>();
    for (int position = 0; position < comparisons.all().size(); position++) {
      Map<String, FieldEvidence> byIndex = new HashMap<>();
      for (int i = 0; i < windows.size(); i++) {
        for (JsonNode bucket : buckets.get(i)) {
          FieldEvidence evidence = comparisons.evidence(position, bucket, windows.get(i));
          byIndex.merge(bucket.path("key").asText(), evidence, FieldEvidence::and);
        }
      }
      byIndex.values().removeIf(evidence -> evidence.faults().isEmpty());
      FieldComparison comparison = comparisons.all().get(position);
      Supplier<Map<String, Long>> bounds = findBounds(comparison, byIndex);
      endings.add(() -> record(comparison, byIndex, bounds.get()));
    }
    endings.forEach(Runnable::run);
  }

  /** Listing takes a query on a runtime field, which a cluster may refuse as expensive. */
  private int numbersToList() {
    List<CheckedIndex> indices = comparisons.indices();
    if (!searches.profile().can(Capability.EXPENSIVE_QUERIES)
        || !indices.stream().allMatch(index -> index.index().profile().hasSequenceNumbers())) {
      return 1;
    }
    int buckets = searches.profile().maxBuckets() / 2 / indices.size() / comparisons.all().size();
    return Math.max(1, Math.min(buckets, LateDocuments.MOST_NUMBERS));
  }

  /**
   * Starts to find, for each index, the sequence number from which the field is indexed. One
   * document of each shard that has the field in the index gives it, as all later ones have it too.
   */
  private Supplier<Map<String, Long>> findBounds(
      FieldComparison comparison, Map<String, FieldEvidence> byIndex) {
    List<CheckedIndex> indices =
        comparison.indices().stream()
            .filter(index -> byIndex.getOrDefault(index.name(), FieldEvidence.NONE).needsBound())
            .filter(index -> index.index().profile().hasSequenceNumbers())
            .filter(index -> index.index().profile().showsShards())
            .toList();
    if (indices.isEmpty() || !comparison.probe().isLateOnlyUntilIndexed()) {
      return Map::of;
    }
    ObjectNode search = Dsl.object().put("size", 0).put("terminate_after", 1);
    search.set("query", comparison.having(comparison.indices().size()));
    ObjectNode groups =
        search.withObject("/aggs/groups").setAll(CheckSearches.byIndex(indices.size()));
    groups.withObject("/aggs/last/max").put("field", Dsl.SEQUENCE_NUMBER);
    CompletableFuture<Reply> reply = searches.send(indices, search);
    return () -> bounds(indices, searches.buckets(reply));
  }

  private static Map<String, Long> bounds(List<CheckedIndex> indices, JsonNode buckets) {
    Map<String, JsonNode> byName = new HashMap<>();
    buckets.forEach(bucket -> byName.put(bucket.path("key").asText(), bucket));
    Map<String, Long> bounds = new HashMap<>();
    for (CheckedIndex index : indices) {
      JsonNode bucket = byName.get(index.name());
      if (bucket != null && ComparisonAggregations.count(bucket) == index.index().shards()) {
        bounds.put(index.name(), bucket.at("/last/value").asLong() + RACING_WRITES);
      }
    }
    return bounds;
  }

  private static void record(
      FieldComparison comparison, Map<String, FieldEvidence> byIndex, Map<String, Long> bounds) {
    Map<String, LateDocuments> found = new HashMap<>();
    byIndex.forEach(
        (index, evidence) ->
            found.put(
                index,
                evidence.lateDocuments(bounds.getOrDefault(index, LateDocuments.UNBOUNDED))));
    if (Set.copyOf(found.values()).size() > MOST_VARIANTS) {
      LateDocuments merged =
          found.values().stream().reduce(LateDocuments.NONE, LateDocuments::union);
      found.replaceAll((index, own) -> merged);
    }
    for (CheckedIndex index : comparison.indices()) {
      LateDocuments late = found.get(index.name());
      if (late != null) {
        index.findings().add(comparison.probe().key(), late);
      }
    }
  }
}
