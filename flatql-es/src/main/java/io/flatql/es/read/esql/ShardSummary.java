package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.JsonTrees;
import io.flatql.es.read.scan.Searches;
import java.util.HashMap;
import java.util.Map;

/**
 * Which documents one copy of a shard holds, summed up by ranges of {@code _seq_no}.
 *
 * @param shard as {@link ShardCopy#shard()} gives it; empty if no document matched
 * @param node the node that answered
 * @param primaryTerm that of the newest document
 * @param tallies by the first number of each range that has documents
 */
record ShardSummary(String shard, String node, long primaryTerm, Map<Long, Tally> tallies) {

  /** The sequence numbers in a range. */
  record Tally(long count, long least, long greatest, long sum) {
    static Tally of(JsonNode stats) {
      return new Tally(
          stats.path("count").asLong(),
          stats.path("min").asLong(),
          stats.path("max").asLong(),
          stats.path("sum").asLong());
    }

    /** How many numbers between the least and the greatest are absent. */
    long gaps() {
      return greatest - least + 1 - count;
    }
  }

  /** The search for a census. Its one hit is the newest, and tells which copy answered. */
  static ObjectNode body(JsonNode filter, long rangeWidth) {
    ObjectNode body =
        Searches.countBody(Dsl.object().set("constant_score", Dsl.object().set("filter", filter)))
            .put("size", 1)
            .put("track_total_hits", false)
            .put("stored_fields", "_none_")
            .put("explain", true)
            .put("seq_no_primary_term", true);
    body.putArray("sort").addObject().put(Dsl.SEQUENCE_NUMBER, "desc");
    ObjectNode ranges = body.putObject("aggs").putObject("ranges");
    ranges
        .putObject("histogram")
        .put("field", Dsl.SEQUENCE_NUMBER)
        .put("interval", rangeWidth)
        .put("min_doc_count", 1);
    ranges.putObject("aggs").set("numbers", JsonTrees.onField("stats", Dsl.SEQUENCE_NUMBER));
    return body;
  }

  static ShardSummary of(JsonNode reply) {
    Map<Long, Tally> tallies = new HashMap<>();
    for (JsonNode range : reply.at("/aggregations/ranges/buckets")) {
      tallies.put(range.path("key").asLong(), Tally.of(range.path("numbers")));
    }
    JsonNode newest = reply.at("/hits/hits/0");
    return new ShardSummary(
        newest.path("_shard").asText(),
        newest.path("_node").asText(),
        newest.path("_primary_term").asLong(),
        tallies);
  }

  long greatest() {
    return tallies.values().stream().mapToLong(Tally::greatest).max().orElse(0);
  }

  /** Whether this copy answered, and has no document of a later primary term. */
  boolean isOf(ShardCopy copy, long latestTerm) {
    return shard.equals(copy.shard()) && node.equals(copy.node()) && primaryTerm <= latestTerm;
  }
}
