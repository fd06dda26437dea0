package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.client.Reply;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * A shard that has only been added to, so that its documents at the point in time have all the
 * sequence numbers from 0. Counting them is then as good as a {@link Census}, and the cluster
 * counts a range without visiting its documents.
 *
 * @param newest the census of the last document alone
 */
record GaplessShard(Census newest, long documents) {
  /** Such shards among those of the indices that the scope matches, by name. */
  static Map<String, GaplessShard> find(
      EsqlAccess access, EsqlAccess.Shards shards, JsonNode scope) {
    List<Long> counts =
        Items.map(
            access.askEachShard("count of a shard", shards, shard -> Searches.countBody(scope)),
            Searches::total);
    if (counts.size() < shards.searched()) {
      return Map.of();
    }
    List<JsonNode> tails =
        access.askEachShard(
            "end of a shard",
            shards,
            shard ->
                Census.counting(
                    Dsl.and(scope, Dsl.sequenceNumbers(counts.get(shard) - 1, Long.MAX_VALUE))));
    Map<String, GaplessShard> found = new HashMap<>();
    for (int shard = 0; shard < tails.size(); shard++) {
      JsonNode tail = tails.get(shard);
      // So many distinct numbers, of which none is as high as their count.
      if (Searches.total(tail) == 1
          && tail.at("/hits/hits/0/_seq_no").asLong() == counts.get(shard) - 1) {
        Census newest = Census.of(tail);
        found.put(newest.shard(), new GaplessShard(newest, counts.get(shard)));
      }
    }
    return found;
  }

  /** The count, least and greatest of the numbers of all these shards. */
  static Census.Tally extent(Collection<GaplessShard> shards) {
    LongSummaryStatistics counts =
        shards.stream().mapToLong(GaplessShard::documents).summaryStatistics();
    return new Census.Tally(counts.getSum(), 0, counts.getMax() - 1, 0);
  }

  /** The census of all its documents. */
  Census census(long rangeWidth) {
    Map<Long, Census.Tally> tallies = new HashMap<>();
    for (long least = 0; least < documents; least += rangeWidth) {
      long count = Math.min(rangeWidth, documents - least);
      long sum = count * least + count * (count - 1) / 2;
      tallies.put(least, new Census.Tally(count, least, least + count - 1, sum));
    }
    return new Census(newest.shard(), newest.node(), newest.primaryTerm(), tallies);
  }

  /**
   * Starts to check that a copy has every one of these documents that is numbered from {@code
   * start} up to {@code end}. Its last document shows that no number was used again.
   */
  BooleanSupplier isHeldBy(ShardCopy copy, long start, long end, EsqlAccess access) {
    BooleanSupplier hasLast = holds(copy, documents - 1, documents, access);
    BooleanSupplier hasSpan = holds(copy, start, Math.min(end, documents), access);
    return () -> hasLast.getAsBoolean() && hasSpan.getAsBoolean();
  }

  private BooleanSupplier holds(ShardCopy copy, long start, long end, EsqlAccess access) {
    JsonNode numbered = Dsl.and(copy.inItsIndex(), Dsl.sequenceNumbers(start, end));
    CompletableFuture<Reply> pending =
        access.sendTo(copy, "count of a copy", Census.counting(numbered));
    return () ->
        access
            .awaitSearch(pending)
            .filter(reply -> Searches.total(reply) == end - start)
            .filter(reply -> Census.of(reply).isOf(copy, newest.primaryTerm()))
            .isPresent();
  }
}
