package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A scan's documents at the point in time, cut into equally wide ranges of {@code _seq_no}. A range
 * is named by its first number, and only those with documents are known.
 */
final class SequenceRanges {
  /** Far below the clauses that the smallest node allows in a query. */
  private static final int MOST_RANGES_PER_FILTER = 256;

  private final long width;
  private final NavigableMap<Long, Long> rows = new TreeMap<>();

  SequenceRanges(long width, Collection<ShardSummary> shards) {
    this.width = width;
    for (ShardSummary shard : shards) {
      shard.tallies().forEach((range, tally) -> rows.merge(range, tally.count(), Long::sum));
    }
  }

  long width() {
    return width;
  }

  NavigableSet<Long> all() {
    return new TreeSet<>(rows.keySet());
  }

  long rows(long range) {
    return Objects.requireNonNull(rows.get(range));
  }

  long rows(Collection<Long> ranges) {
    return ranges.stream().mapToLong(this::rows).sum();
  }

  /** Removes and returns the first range, and as many of the next as keep within the rows. */
  List<Long> take(NavigableSet<Long> ranges, long mostRows) {
    List<Long> taken = new ArrayList<>();
    long total = 0;
    while (!ranges.isEmpty() && taken.size() < MOST_RANGES_PER_FILTER) {
      total += rows(ranges.first());
      if (total > mostRows && !taken.isEmpty()) {
        break;
      }
      taken.add(ranges.pollFirst());
    }
    return taken;
  }

  /** Of the documents at the point in time, matches those in the ranges, which must be in order. */
  JsonNode filter(List<Long> ranges) {
    List<JsonNode> runs = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < ranges.size(); i++) {
      if (i + 1 == ranges.size() || !ranges.get(i + 1).equals(rows.higherKey(ranges.get(i)))) {
        runs.add(spanning(ranges.subList(first, i + 1)));
        first = i + 1;
      }
    }
    return Dsl.or(runs);
  }

  /** Matches everything from the first of the ranges to the last. */
  JsonNode spanning(List<Long> ranges) {
    return Dsl.sequenceNumbers(ranges.get(0), ranges.get(ranges.size() - 1) + width);
  }
}
