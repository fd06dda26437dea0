package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Expr;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;

/**
 * The values of one key in order of their count or sum, which is an upper bound for each group that
 * has the value. The values are taken from the top, and NULL goes with the first.
 */
final class RankedKey {
  private final BucketPlan plan;
  private final Vector values;
  private final BucketOrder ranking;
  private final BucketOrder.Entries entries;
  private final List<BucketOrder.Entry> heaviestFirst;
  private final long matches;
  private int taken;

  /**
   * Reads a ranking.
   *
   * @param plan groups by the key alone
   */
  RankedKey(BucketPlan plan, Buckets reply) {
    this.plan = plan;
    this.values = reply.rows().column(0);
    this.ranking = plan.ranking().orElseThrow();
    this.entries = reply.entries();
    this.matches = reply.matches();
    this.heaviestFirst =
        entries.ranked.stream().sorted(Comparator.comparingDouble(this::bound).reversed()).toList();
  }

  BucketOrder ranking() {
    return ranking;
  }

  long matches() {
    return matches;
  }

  int taken() {
    return taken;
  }

  /** The highest score of a group whose value is not listed. */
  double boundOfUnlisted() {
    return ranking.boundOfOthers(entries);
  }

  /** Whether some listed value is heavier than any other can be. */
  boolean hasHeavyValue() {
    return entries.ranked.stream().anyMatch(entry -> entry.score() > boundOfUnlisted());
  }

  /** How many values must be taken, so that the groups of the other listed ones are unwanted. */
  int needed(DoublePredicate isUnwanted) {
    int count = heaviestFirst.size();
    while (count > 0 && isUnwanted.test(bound(heaviestFirst.get(count - 1)))) {
      count--;
    }
    return count;
  }

  /** About how many documents have one of the first values, or none. */
  long documents(int count) {
    long lighter = heaviestFirst.stream().skip(count).mapToLong(BucketOrder.Entry::documents).sum();
    return matches - entries.otherDocuments - lighter;
  }

  /** Takes values until there are {@code count}, and gives their query if it is exact. */
  Optional<JsonNode> take(int count) {
    List<BucketOrder.Entry> next = heaviestFirst.subList(taken, count);
    taken = count;
    Expr key = plan.work().keys().values().iterator().next();
    return plan.oneOf(key, next.stream().map(entry -> values.get(entry.row())));
  }

  /** A value without a score, as when it has only NULLs to add up, could have any. */
  private double bound(BucketOrder.Entry entry) {
    double bound = ranking.bound(entry, entries);
    return Double.isNaN(bound) ? Double.POSITIVE_INFINITY : bound;
  }
}
