package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds date bounds that another index of the table could not parse. A search reaches every index
 * of its table, and each shard parses the bounds of a range on its own date fields before it sees
 * that the query is meant for other indices. A bound that it cannot parse fails the search.
 */
final class ForeignDates {
  private static final Instant LAST_NANOSECOND = Instant.ofEpochSecond(0, Long.MAX_VALUE);

  private final Set<IndexMapping> others = new HashSet<>();

  ForeignDates(IndexGroup group, List<ConcreteIndex> table) {
    table.forEach(index -> others.add(index.mapping()));
    group.indices().forEach(index -> others.remove(index.mapping()));
  }

  /** Whether an index outside the group would fail on a range in the query. */
  boolean refuse(JsonNode query) {
    for (Map.Entry<String, JsonNode> range : query.path("range").properties()) {
      if (others.stream().anyMatch(other -> refuses(other, range.getKey(), range.getValue()))) {
        return true;
      }
    }
    return !others.isEmpty() && Dsl.children(query).stream().anyMatch(this::refuse);
  }

  private static boolean refuses(IndexMapping mapping, String name, JsonNode range) {
    MappedField field = mapping.field(name);
    JsonNode nestedMember = mapping.definitions().getOrDefault(name, MissingNode.getInstance());
    return switch (field == null ? nestedMember.path("type").asText() : field.mappingType()) {
      case "date" -> !range.has("format");
      case "date_nanos" ->
          !range.has("format") || !fitsNanos(range.path("gte")) || !fitsNanos(range.path("lt"));
      default -> false;
    };
  }

  private static boolean fitsNanos(JsonNode bound) {
    if (!bound.isTextual()) {
      return bound.isMissingNode();
    }
    Instant instant = Instant.parse(bound.asText());
    return !instant.isBefore(Instant.EPOCH) && !instant.isAfter(LAST_NANOSECOND);
  }
}
