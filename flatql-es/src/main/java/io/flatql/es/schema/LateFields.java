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
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds fields that were mapped only after documents had been written with them, so that those
 * documents have the value in {@code _source} alone. Elasticsearch keeps no record of that. Where
 * the mapping allows it and has changed, or a {@link Glance} shows it, a {@link LateValueSearch}
 * decides.
 */
final class LateFields {

  private static final Pattern TIME = Pattern.compile("(\\d{1,6})(ms|s|m|h)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS);
  private static final Duration REFRESH_SLACK = Duration.ofSeconds(5);

  private final TableSchema schema;
  private final Requests requests;
  private final boolean asksNested;

  LateFields(TableSchema schema, Requests requests, Set<Capability> capabilities) {
    this.asksNested = capabilities.contains(Capability.EXPENSIVE_QUERIES);
    this.schema = schema;
    this.requests = requests;
  }

  /** Whether some index has not been looked at for one of these columns. */
  boolean anyUnchecked(Collection<String> columns) {
    return schema.indices().stream().anyMatch(index -> !unchecked(index, columns).isEmpty());
  }

  /** Notes which of the columns' fields are late in these indices. */
  void check(List<ConcreteIndex> indices, Collection<String> columns) {
    Duration sinceMapped = schema.age();
    Map<ConcreteIndex, List<String>> asked = new LinkedHashMap<>();
    indices.forEach(index -> asked.put(index, unchecked(index, columns)));
    asked.values().removeIf(List::isEmpty);
    List<LateValueSearch> searches = new ArrayList<>();
    suspects(asked).forEach((index, leaves) -> searches.addAll(searches(index, leaves)));
    run(searches);
    for (LateValueSearch search : searches) {
      ConcreteIndex index = search.index();
      if (!isAllVisible(index, sinceMapped)) {
        asked.computeIfPresent(
            index,
            (same, names) ->
                names.stream()
                    .filter(name -> search.isSettled(index.mapping().field(name)))
                    .toList());
      }
    }
    asked.forEach(
        (index, names) ->
            schema.notes(index).lateness().markChecked(schema.target(), digest(index), names));
  }

  private List<String> unchecked(ConcreteIndex index, Collection<String> columns) {
    return !index.profile().hasSequenceNumbers()
        ? List.of()
        : schema.notes(index).lateness().unchecked(schema.target(), digest(index), columns).stream()
            .filter(column -> asksNested || !isNested(index.mapping().field(column)))
            .toList();
  }

  private static boolean isNested(@Nullable MappedField field) {
    return field != null && field.type() == FieldType.NESTED;
  }

  private UUID digest(ConcreteIndex index) {
    return schema.version(index).digest();
  }

  /** The leaves behind the columns that need a search. */
  private Map<ConcreteIndex, List<Leaf>> suspects(Map<ConcreteIndex, List<String>> columns) {
    Map<ConcreteIndex, List<Leaf>> suspects = new LinkedHashMap<>();
    Map<ConcreteIndex, List<Leaf>> others = new LinkedHashMap<>();
    columns.forEach(
        (index, names) -> {
          IndexMapping mapping = index.mapping();
          names.stream()
              .flatMap(name -> Stream.ofNullable(mapping.field(name)))
              .filter(mapping::canBeLate)
              .forEach(
                  field ->
                      (mapping.invitesLateValues(field) ? suspects : others)
                          .computeIfAbsent(index, absent -> new ArrayList<>())
                          .addAll(Leaf.of(field, mapping.settings())));
        });
    Glance glance = new Glance(schema.target(), requests, others);
    suspects.keySet().removeAll(asCreated(suspects.keySet()));
    glance.suspects().forEach((index, leaves) -> suspects.merge(index, leaves, Items::concat));
    return suspects;
  }

  /** The indices whose mapping has never changed, if the user may know that. */
  private Set<ConcreteIndex> asCreated(Set<ConcreteIndex> indices) {
    if (indices.stream().allMatch(index -> schema.notes(index).lateness().mayHaveChanged())) {
      return Set.of();
    }
    JsonNode history = mappingHistory();
    Set<ConcreteIndex> found = new HashSet<>();
    for (ConcreteIndex index : indices) {
      JsonNode metadata = history.path(index.name());
      if (metadata.path("mapping_version").asLong() == 1
          && metadata.at("/settings/index/uuid").asText().equals(index.uuid())) {
        found.add(index);
      } else {
        schema.notes(index).lateness().markChanged();
      }
    }
    return found;
  }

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

  private List<LateValueSearch> searches(ConcreteIndex index, List<Leaf> leaves) {
    List<LateValueSearch> searches = new ArrayList<>();
    for (List<Leaf> some : Leaf.inBatches(leaves)) {
      for (int shard = 0; shard < index.shards(); shard++) {
        searches.add(
            new LateValueSearch(
                schema.target(), index, shard, some, schema.notes(index).lateness()));
      }
    }
    return searches;
  }

  /** Takes all the searches a step further at a time, so that their requests overlap. */
  private void run(List<LateValueSearch> searches) {
    LateValueSearch.Allowance allowance = new LateValueSearch.Allowance();
    List<LateValueSearch> running = new ArrayList<>(searches);
    while (!running.isEmpty()) {
      Deque<CompletableFuture<Reply>> replies = new ArrayDeque<>();
      running.forEach(search -> replies.add(requests.send(search.request())));
      for (LateValueSearch search : running) {
        try {
          search.accept(requests.await(replies.remove()).tree(), allowance);
        } catch (ClusterException failure) {
          if (failure.code() != ErrorCode.ACCESS_DENIED || !search.goThroughTable()) {
            throw failure;
          }
        }
      }
      running.removeIf(LateValueSearch::isDone);
    }
  }

  /** Whether the index has been refreshed since the last document older than its mapping. */
  private boolean isAllVisible(ConcreteIndex index, Duration sinceMapped) {
    String interval = schema.version(index).settings().getOrDefault("index.refresh_interval", "1s");
    Matcher time = TIME.matcher(interval);
    ChronoUnit unit = time.matches() ? UNITS.get(time.group(2)) : null;
    return unit != null
        && sinceMapped.compareTo(REFRESH_SLACK.plus(Long.parseLong(time.group(1)), unit)) > 0;
  }
}
