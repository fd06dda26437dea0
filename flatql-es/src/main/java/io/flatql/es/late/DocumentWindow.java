package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The documents that one search of the check covers in each shard. The sizes of all windows of a
 * check are chosen together, so that its cost does not grow with the table.
 *
 * @param query selects the documents, and scores highest those to read first
 * @param visited the most documents of a shard whose index entries are tested, which is cheap
 * @param read the most documents of a shard whose {@code _source} is read
 */
record DocumentWindow(JsonNode query, int visited, int read) {
  private static final long MOST_VISITED = 2_000_000;
  private static final long MOST_READ = 64_000;
  private static final long MOST_READ_BYTES = 32 << 20;

  /** Starting to read a shard costs about as much as reading so many documents. */
  private static final long SHARD_COST = 110;

  /** Testing so many fields of a document costs about as much as reading it. */
  private static final int FIELDS_PER_READ = 4;

  /** A synthetic {@code _source} is rebuilt for each document, at this many times the cost. */
  private static final int SYNTHETIC_COST = 8;

  /** An index whose mapping invites late documents gets this many times the share of another. */
  private static final int LIKELY_SHARE = 4;

  /**
   * Two windows that do not overlap. The first has each shard's earliest writes, and the documents
   * with a telling mark in {@code _ignored}. The second has the rest in the order of storage: it
   * serves indices without sequence numbers, and those whose earliest writes have been replaced.
   */
  static List<DocumentWindow> oldestThenStored(ComparisonAggregations comparisons) {
    long budget = budget(comparisons) / 2;
    long shares = 0;
    Map<Integer, List<CheckedIndex>> byShare = new TreeMap<>();
    for (CheckedIndex index : comparisons.indices()) {
      if (index.index().profile().hasCheapSequenceRanges()) {
        int share = index.index().mapping().invitesLateDocuments() ? LIKELY_SHARE : 1;
        byShare.computeIfAbsent(share, key -> new ArrayList<>()).add(index);
        shares += (long) share * index.index().shards();
      }
    }
    int read = perShard(budget, comparisons.shards());
    List<JsonNode> earliest = new ArrayList<>();
    for (Map.Entry<Integer, List<CheckedIndex>> group : byShare.entrySet()) {
      read = perShard(budget * group.getKey(), shares);
      earliest.add(
          Dsl.and(
              CheckedIndex.query(group.getValue(), comparisons.indices().size()),
              Dsl.sequenceNumbers(0, read)));
    }
    JsonNode marked = comparisons.marked();
    JsonNode oldest = Dsl.or(Dsl.or(earliest), marked);
    ObjectNode markedFirst = Dsl.object();
    markedFirst.withObject("/bool").set("filter", oldest);
    markedFirst.withObject("/bool/should/constant_score").set("filter", marked);
    return List.of(
        new DocumentWindow(markedFirst, Math.max(2 * read, visited(comparisons)), read),
        stored(comparisons, Dsl.not(oldest), budget));
  }

  /** One window of the usual size, in the order of storage. */
  static List<DocumentWindow> stored(ComparisonAggregations comparisons) {
    return List.of(stored(comparisons, Dsl.ALL, budget(comparisons) / 2));
  }

  private static DocumentWindow stored(
      ComparisonAggregations comparisons, JsonNode among, long budget) {
    return new DocumentWindow(
        Dsl.unscored(among), visited(comparisons), perShard(budget, comparisons.shards()));
  }

  /** How many documents may be read in all. */
  private static long budget(ComparisonAggregations comparisons) {
    long bytes =
        comparisons.indices().stream().mapToLong(CheckedIndex::documentBytes).max().orElse(0);
    long afterShards = Math.max(MOST_READ / 4, MOST_READ - comparisons.shards() * SHARD_COST);
    long documents = Math.min(afterShards, MOST_READ_BYTES / Math.max(1, bytes));
    return documents / fieldCost(comparisons) / (comparisons.isSynthetic() ? SYNTHETIC_COST : 1);
  }

  private static int visited(ComparisonAggregations comparisons) {
    return perShard(MOST_VISITED / comparisons.fieldCount(), comparisons.shards());
  }

  private static int fieldCost(ComparisonAggregations comparisons) {
    return 1 + comparisons.fieldCount() / FIELDS_PER_READ;
  }

  private static int perShard(long total, long shards) {
    return (int) Math.max(1, total / shards);
  }
}
