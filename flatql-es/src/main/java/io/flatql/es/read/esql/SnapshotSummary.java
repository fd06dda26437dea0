package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Reply;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.JsonTrees;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/**
 * Which documents of a scan the point in time holds, shard by shard.
 *
 * @param filter matches them
 * @param shards the census of each shard that has some, by name
 * @param unsettled the ranges with gaps that writes in progress may yet fill
 */
record SnapshotSummary(
    JsonNode filter, Map<String, ShardSummary> shards, SequenceRanges ranges, Set<Long> unsettled) {
  /** The census of each shard is a search of them all. */
  private static final int MOST_SHARDS = 32;

  private static final int RANGES_PER_PAGE = 8;
  private static final int MOST_RANGES = 4_096;
  private static final long GREATEST_EXACT_SUM = 1L << 53;

  /** How many later writes to its shard a write in progress is taken to fall behind, at most. */
  private static final long MOST_OVERTAKING_WRITES = 10_000;

  /** Takes the census, unless it would cost too much or miss a document. */
  static Optional<SnapshotSummary> take(GroupScan scan, EsqlAccess access, int pageRows) {
    JsonNode scope = scan.onlyInGroup(Dsl.ALL);
    ObjectNode numbers = Searches.countBody(scan.filter());
    numbers.putObject("aggs").set("numbers", JsonTrees.onField("stats", Dsl.SEQUENCE_NUMBER));
    CompletableFuture<Reply> pendingNumbers = access.sendPinned("sequence numbers", numbers);
    JsonNode table =
        access
            .awaitSearch(access.sendPinned("count of the table", Searches.countBody(scope)))
            .orElse(null);
    JsonNode matches = access.awaitSearch(pendingNumbers).orElse(null);
    if (table == null || matches == null) {
      return Optional.empty();
    }
    EsqlAccess.Shards shards = EsqlAccess.Shards.of(table);
    if (shards.searched() > Math.min(MOST_SHARDS, pageRows)) {
      access.note("the shards are too many");
      return Optional.empty();
    }
    ShardSummary.Tally all = ShardSummary.Tally.of(matches.at("/aggregations/numbers"));
    if (all.count() != Searches.total(matches) || all.greatest() > GREATEST_EXACT_SUM / pageRows) {
      return Optional.empty();
    }
    // A filter that keeps every document, as join keys often do, would only slow each request.
    JsonNode filter = all.count() == Searches.total(table) ? scope : scan.filter();
    long wanted = Math.min(MOST_RANGES, RANGES_PER_PAGE * (all.count() / pageRows + 1));
    long width = Math.max(1, (all.greatest() - all.least()) / wanted);
    List<ShardSummary> censuses = ofEachShard(access, shards, shard -> filter, width);
    Map<String, ShardSummary> byShard = new HashMap<>();
    censuses.stream()
        .filter(census -> !census.tallies().isEmpty())
        .forEach(census -> byShard.put(census.shard(), census));
    SequenceRanges ranges = new SequenceRanges(width, byShard.values());
    if (censuses.size() < shards.searched() || ranges.rows(ranges.all()) != all.count()) {
      return Optional.empty();
    }
    Set<Long> unsettled = newestWithGaps(censuses);
    if (!unsettled.isEmpty() && !filter.equals(scope)) {
      // The gaps may be only those that the filter leaves.
      List<ShardSummary> unfiltered =
          ofEachShard(
              access, shards, shard -> Dsl.and(scope, newest(censuses.get(shard), width)), width);
      if (unfiltered.size() == censuses.size()) {
        unsettled.retainAll(withGaps(unfiltered, census -> 0));
      }
    }
    return Optional.of(new SnapshotSummary(filter, byShard, ranges, unsettled));
  }

  private static List<ShardSummary> ofEachShard(
      EsqlAccess access, EsqlAccess.Shards shards, IntFunction<JsonNode> filter, long width) {
    return Items.map(
        access.askEachShard(
            "census at the point in time",
            shards,
            shard -> ShardSummary.body(filter.apply(shard), width)),
        ShardSummary::of);
  }

  private static Set<Long> newestWithGaps(List<ShardSummary> shards) {
    return withGaps(shards, census -> census.greatest() - MOST_OVERTAKING_WRITES);
  }

  /** The ranges that reach the given number of their shard, and lack two or more numbers. */
  private static Set<Long> withGaps(List<ShardSummary> shards, ToLongFunction<ShardSummary> from) {
    Set<Long> found = new HashSet<>();
    for (ShardSummary shard : shards) {
      long least = from.applyAsLong(shard);
      shard
          .tallies()
          .forEach(
              (range, tally) -> {
                if (tally.greatest() >= least && tally.gaps() > 1) {
                  found.add(range);
                }
              });
    }
    return found;
  }

  private static JsonNode newest(ShardSummary shard, long width) {
    long greatest = shard.greatest();
    return Dsl.sequenceNumbers(greatest - MOST_OVERTAKING_WRITES - width, greatest + 1);
  }
}
