package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which documents of a scan the point in time holds, shard by shard.
 *
 * @param filter matches them
 * @param shards the census of each shard that has some, by name
 * @param gapless those shards that counts can check
 */
record SnapshotCensus(
    JsonNode filter,
    Map<String, Census> shards,
    Map<String, GaplessShard> gapless,
    SequenceRanges ranges) {
  /** The census of each shard is a search of them all. */
  private static final int MOST_SHARDS = 32;

  /** Counting all documents pays only if the scan reads at least one in so many. */
  private static final int SPARSEST_COUNTED = 8;

  private static final int RANGES_PER_PAGE = 8;
  private static final int MOST_RANGES = 4_096;
  private static final long GREATEST_EXACT_SUM = 1L << 53;

  /**
   * Takes the census, unless it would cost too much or miss a document.
   *
   * @param rows about how many the scan has
   */
  static Optional<SnapshotCensus> take(GroupScan scan, EsqlAccess access, long rows, int pageRows) {
    JsonNode scope = scan.onlyInGroup(Dsl.ALL);
    JsonNode table =
        access
            .awaitSearch(access.sendPinned("count of the table", Searches.countBody(scope)))
            .orElse(null);
    if (table == null) {
      return Optional.empty();
    }
    EsqlAccess.Shards shards = EsqlAccess.Shards.of(table);
    if (shards.searched() > Math.min(MOST_SHARDS, pageRows)) {
      access.note("the shards are too many");
      return Optional.empty();
    }
    long documents = Searches.total(table);
    boolean countingPays =
        rows >= Math.max(documents / SPARSEST_COUNTED, (long) shards.searched() * pageRows);
    Map<String, GaplessShard> gapless =
        countingPays ? GaplessShard.find(access, shards, scope) : Map.of();
    // A filter that keeps every document, as join keys often do, would only slow each request.
    boolean keepsAll =
        scan.filter().equals(scope)
            || (rows >= documents
                && scan.searches().countPinned(scan.filter()).getAsLong() == documents);
    JsonNode filter = keepsAll ? scope : scan.filter();
    Census.Tally counted = GaplessShard.extent(gapless.values());
    boolean isKnown = keepsAll && counted.count() == documents;
    Census.Tally all = isKnown ? counted : extent(filter, access).orElse(null);
    if (all == null || all.greatest() > GREATEST_EXACT_SUM / pageRows) {
      return Optional.empty();
    }
    long wanted = Math.min(MOST_RANGES, RANGES_PER_PAGE * (all.count() / pageRows + 1));
    long width = Math.max(1, (all.greatest() - all.least()) / wanted);
    List<Census> censuses =
        isKnown
            ? Items.map(gapless.values(), (GaplessShard shard) -> shard.census(width))
            : Items.map(
                access.askEachShard(
                    "census at the point in time", shards, shard -> Census.body(filter, width)),
                Census::of);
    Map<String, Census> byShard = new HashMap<>();
    censuses.stream()
        .filter(census -> !census.tallies().isEmpty())
        .forEach(census -> byShard.put(census.shard(), census));
    SequenceRanges ranges = new SequenceRanges(width, byShard.values());
    return ranges.rows(ranges.all()) == all.count()
        ? Optional.of(new SnapshotCensus(filter, byShard, gapless, ranges))
        : Optional.empty();
  }

  /** The numbers of the matching documents, if each has one. */
  private static Optional<Census.Tally> extent(JsonNode filter, EsqlAccess access) {
    ObjectNode body = Searches.countBody(filter);
    body.putObject("aggs").set("numbers", Json.onField("stats", Dsl.SEQUENCE_NUMBER));
    return access
        .awaitSearch(access.sendPinned("sequence numbers", body))
        .filter(reply -> reply.at("/aggregations/numbers/count").asLong() == Searches.total(reply))
        .map(reply -> Census.Tally.of(reply.at("/aggregations/numbers")));
  }
}
