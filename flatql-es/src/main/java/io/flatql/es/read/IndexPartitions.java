package io.flatql.es.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.profile.Capability;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.JsonTrees;
import io.flatql.es.read.scan.Searches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Cuts a large scan of many shards by index, keeping small indices together. Otherwise every page
 * would search every shard for a few rows.
 */
final class IndexPartitions {
  private static final int MOST_SHARDS_AT_ONCE = 8;

  record Partition(GroupScan scan, long rows) {}

  private IndexPartitions() {}

  /** The partitions at the point in time, unless the scan's shards are few. */
  static Optional<List<Partition>> of(GroupScan scan, long mostRowsTogether) {
    IndexGroup group = scan.query().group();
    if (group.indices().size() == 1
        || group.shards() <= MOST_SHARDS_AT_ONCE
        || !scan.searches().can(Capability.AGGREGATIONS)) {
      return Optional.empty();
    }
    Map<String, Long> rows = rowsByIndex(scan);
    if (!Set.copyOf(group.names()).containsAll(rows.keySet())) {
      return Optional.empty();
    }
    List<Partition> partitions = new ArrayList<>();
    List<ConcreteIndex> together = new ArrayList<>();
    long rowsTogether = 0;
    for (ConcreteIndex index : group.indices()) {
      Long count = rows.get(index.name());
      if (count == null) {
        continue;
      }
      if (!together.isEmpty() && rowsTogether + count >= mostRowsTogether) {
        partitions.add(partition(scan, together, rowsTogether));
        together.clear();
        rowsTogether = 0;
      }
      together.add(index);
      rowsTogether += count;
    }
    if (!together.isEmpty()) {
      partitions.add(partition(scan, together, rowsTogether));
    }
    return Optional.of(partitions);
  }

  private static Partition partition(GroupScan scan, List<ConcreteIndex> indices, long rows) {
    return new Partition(scan.within(new IndexGroup(List.copyOf(indices))), rows);
  }

  private static Map<String, Long> rowsByIndex(GroupScan scan) {
    Searches searches = scan.searches();
    ObjectNode byIndex = JsonTrees.onField("terms", "_index");
    // One more than are known, so that a new index shows.
    byIndex.withObjectProperty("terms").put("size", searches.table().indices().size() + 1);
    ObjectNode body = Searches.countBody(scan.filter()).put("track_total_hits", false);
    body.putObject("aggs").set("indices", byIndex);
    Request request = searches.pinned(body).withPurpose(RequestPurpose.COUNT);
    JsonNode reply = searches.awaitTree(searches.send("rows of each index", request));
    Map<String, Long> rows = new HashMap<>();
    for (JsonNode index : reply.at("/aggregations/indices/buckets")) {
      rows.put(index.path("key").asText(), index.path("doc_count").asLong());
    }
    return rows;
  }
}
