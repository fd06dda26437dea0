package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.profile.Capability;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads a large scan of many shards an index at a time, small ones together. Otherwise every page
 * would search every shard for a few rows.
 */
final class IndexByIndex {
  private static final int MOST_SHARDS_AT_ONCE = 8;

  private IndexByIndex() {}

  /** Starts to read the whole scan, unless its shards are few. */
  static Optional<Operator> open(GroupScan scan, List<Symbol> outputs) {
    List<ConcreteIndex> indices = scan.query().group().indices();
    if (indices.size() == 1
        || scan.query().group().shards() <= MOST_SHARDS_AT_ONCE
        || !scan.searches().can(Capability.AGGREGATIONS)) {
      return Optional.empty();
    }
    Map<String, Long> rows = rowsByIndex(scan);
    if (!new HashSet<>(scan.query().group().names()).containsAll(rows.keySet())) {
      return Optional.empty();
    }
    List<Supplier<Operator>> parts = new ArrayList<>();
    List<ConcreteIndex> together = new ArrayList<>();
    long partRows = 0;
    long mostTogether = HitPager.rowsOfOneRequest(scan);
    for (ConcreteIndex index : indices) {
      Long count = rows.get(index.name());
      if (count == null) {
        continue;
      }
      if (!together.isEmpty() && partRows + count >= mostTogether) {
        parts.add(part(scan, together, partRows, outputs));
        together.clear();
        partRows = 0;
      }
      together.add(index);
      partRows += count;
    }
    if (!together.isEmpty()) {
      parts.add(part(scan, together, partRows, outputs));
    }
    return Optional.of(new ConcatOperator(outputs, parts));
  }

  private static Supplier<Operator> part(
      GroupScan scan, List<ConcreteIndex> indices, long rows, List<Symbol> outputs) {
    GroupScan part = scan.within(new IndexGroup(List.copyOf(indices)));
    boolean isOneIndex = indices.size() == 1;
    return () -> {
      new Estimates(scan.searches()).learnRows(part.filter(), rows);
      return isOneIndex ? part.readAll(outputs) : part.readHits(outputs);
    };
  }

  private static Map<String, Long> rowsByIndex(GroupScan scan) {
    Searches searches = scan.searches();
    ObjectNode byIndex = Json.onField("terms", "_index");
    // One more than are known, so that a new index shows.
    byIndex.withObjectProperty("terms").put("size", searches.table().indices().size() + 1);
    ObjectNode body = Searches.countBody(scan.filter()).put("track_total_hits", false);
    body.putObject("aggs").set("indices", byIndex);
    JsonNode reply = searches.awaitTree(searches.send("rows of each index", searches.pinned(body)));
    Map<String, Long> rows = new HashMap<>();
    for (JsonNode index : reply.at("/aggregations/indices/buckets")) {
      rows.put(index.path("key").asText(), index.path("doc_count").asLong());
    }
    return rows;
  }
}
