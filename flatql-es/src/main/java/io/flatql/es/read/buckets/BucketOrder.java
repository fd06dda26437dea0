package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An order of buckets by one of their statistics. A bucket's score is that statistic, negated if
 * the order ascends, so a higher score always comes first.
 */
record BucketOrder(Metric metric, Metric.Part part, boolean descending) {
  /**
   * A bucket of a ranked reply.
   *
   * @param score NaN if the statistic is NULL
   * @param error how many of its documents the shards may have left out; negative if unknown
   */
  record Entry(int row, double score, long error, long documents) {}

  /** The buckets of a ranked reply, in order, and what the cluster says of those it left out. */
  static final class Entries {
    final List<Entry> ranked = new ArrayList<>();
    long error;
    long otherDocuments;
  }

  /** Whether shards that cut their lists short can still say how wrong the counts may be. */
  boolean boundsErrors() {
    return descending && metric.equals(Metric.documents(Dsl.ALL));
  }

  /** Whether a group's score is that of one of its documents, and so is whole in some shard. */
  boolean isExtreme() {
    return part == (descending ? Metric.Part.MAX : Metric.Part.MIN);
  }

  boolean isByHighestCount() {
    return descending && part == Metric.Part.COUNT;
  }

  /** Whether some of a group's documents never score more than all, given no negative value. */
  boolean onlyFallsWithFewerRows() {
    return isExtreme() || isByHighestCount() || (descending && part == Metric.Part.SUM);
  }

  /** The order of a {@code terms} aggregation. */
  ObjectNode order(List<Metric> metrics) {
    List<String> path = new ArrayList<>();
    if (!metric.filter().equals(Dsl.ALL)) {
      path.add(Metric.NAME + metrics.indexOf(Metric.documents(metric.filter())));
    }
    if (metric.kind() == Metric.Kind.STATS) {
      path.add(Metric.NAME + metrics.indexOf(metric) + "." + part.name().toLowerCase(Locale.ROOT));
    }
    return Dsl.object()
        .put(path.isEmpty() ? "_count" : String.join(">", path), descending ? "desc" : "asc");
  }

  /** The score of a number or a time, as the engine holds it. */
  double score(@Nullable Object value) {
    double number =
        value instanceof Instant time
            ? (double) time.getEpochSecond() * 1e3 + time.getNano() / 1e6
            : value instanceof Number known ? known.doubleValue() : Double.NaN;
    return descending ? number : -number;
  }

  /** The highest score that a group can have if it is not in the reply. */
  double boundOfOthers(Entries entries) {
    if (entries.error == 0 && entries.otherDocuments == 0) {
      return Double.NEGATIVE_INFINITY;
    }
    double last =
        entries.ranked.isEmpty()
            ? Double.NaN
            : entries.ranked.get(entries.ranked.size() - 1).score();
    if (Double.isNaN(last)) {
      // The cluster ranks the sum of no values as 0.
      last = part == Metric.Part.SUM ? 0 : Double.POSITIVE_INFINITY;
    }
    if (entries.error == 0 || isExtreme()) {
      return last;
    }
    return boundsErrors() && entries.error > 0
        ? last + (double) entries.error
        : Double.POSITIVE_INFINITY;
  }

  /** Whether every shard has counted in the bucket. */
  boolean isWhole(Entry entry, Entries entries) {
    return entries.error == 0 || (boundsErrors() && entry.error() == 0);
  }

  /** The highest score that a bucket of the reply can have in truth. */
  double bound(Entry entry, Entries entries) {
    if (isWhole(entry, entries)) {
      return entry.score();
    }
    return boundsErrors() && entry.error() > 0
        ? entry.score() + (double) entry.error()
        : Double.POSITIVE_INFINITY;
  }
}
