package io.flatql.es.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.CountEstimates;
import io.flatql.es.read.scan.JsonTrees;
import io.flatql.es.read.scan.Searches;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts the documents that match a query into ranges of {@code _seq_no} that hold about as many
 * each. Unlike a slice, such a range is a plain query, so counts, sorts and aggregates work within
 * it.
 */
record EvenParts(Searches searches, JsonNode query) {
  private static final String FIELD = Dsl.SEQUENCE_NUMBER;
  private static final int BUCKETS_PER_PART = 32;
  private static final int SAMPLED_PER_PART = 5_000;

  /** The cluster samples no larger share. */
  private static final double LARGEST_SHARE = 0.5;

  private static final int MOST_BUCKETS = 10_000;

  /** Where each part but the first starts. No part is empty. */
  List<Long> boundaries(int parts) {
    long rows = new CountEstimates(searches).rows(query).getAsLong();
    double share = (double) parts * SAMPLED_PER_PART / Math.max(1, rows);
    JsonNode extent = aggregate("extent of the parts", JsonTrees.onField("stats", FIELD), share);
    long documents = extent.path("count").asLong();
    if (documents == 0) {
      return List.of();
    }
    long width = extent.path("max").asLong() - extent.path("min").asLong();
    ObjectNode histogram = JsonTrees.onField("histogram", FIELD);
    histogram
        .withObjectProperty("histogram")
        .put("interval", 1 + width / Math.min(MOST_BUCKETS, parts * BUCKETS_PER_PART))
        .put("min_doc_count", 1);
    // Not doc_count, which a _doc_count field inflates.
    histogram.putObject("aggs").set("documents", JsonTrees.onField("value_count", FIELD));
    List<Long> boundaries = new ArrayList<>();
    long before = 0;
    long lastPart = 0;
    for (JsonNode bucket : aggregate("sizes of the parts", histogram, share).path("buckets")) {
      long part = before * parts / documents;
      if (part > lastPart) {
        boundaries.add(bucket.path("key").asLong());
        lastPart = part;
      }
      before += bucket.at("/documents/value").asLong();
    }
    return boundaries;
  }

  /** Aggregates that share of the documents, the same ones each time, or else all of them. */
  private JsonNode aggregate(String shape, ObjectNode aggregation, double share) {
    ObjectNode body = Searches.countBody(query).put("track_total_hits", false);
    ObjectNode parent = body;
    if (share < LARGEST_SHARE && searches.table().profile().can(Capability.RANDOM_SAMPLES)) {
      parent = body.putObject("aggs").putObject("sample");
      parent
          .putObject("random_sampler")
          .put("probability", share)
          .put("seed", 1)
          .put("shard_seed", 1);
    }
    parent.putObject("aggs").set("parts", aggregation);
    return searches.awaitTree(searches.send(shape, searches.pinned(body))).findPath("parts");
  }
}
