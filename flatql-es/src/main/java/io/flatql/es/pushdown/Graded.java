package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A query that matches every document that meets a condition, and how many others it may match.
 *
 * @param guard the query is exact, if at all, only on the documents that this does not match
 * @param flaw why the query may match too much, or null if it is exact
 */
record Graded(JsonNode query, JsonNode guard, @Nullable String flaw) {
  static final Graded ALL = exact(Dsl.ALL);
  static final Graded NONE = exact(Dsl.NONE);

  static Graded exact(JsonNode query) {
    return new Graded(query, Dsl.NONE, null);
  }

  static Graded superset(JsonNode query, String flaw) {
    return query.equals(Dsl.NONE) ? NONE : new Graded(query, Dsl.NONE, flaw);
  }

  static Graded notPushed(String reason) {
    return superset(Dsl.ALL, reason);
  }

  static Graded and(List<Graded> parts) {
    return combine(Dsl.and(Items.map(parts, Graded::query)), parts);
  }

  static Graded or(List<Graded> parts) {
    return parts.contains(ALL) ? ALL : combine(Dsl.or(Items.map(parts, Graded::query)), parts);
  }

  /** The same, except that it also matches, and says nothing of, the doubted documents. */
  Graded doubting(JsonNode doubted) {
    return doubted.equals(Dsl.NONE) || query.equals(Dsl.NONE)
        ? this
        : new Graded(Dsl.or(query, doubted), Dsl.or(guard, doubted), flaw);
  }

  /** The other documents. Nothing can be said of those unless this query is exact. */
  Graded complement() {
    return flaw == null ? new Graded(Dsl.or(Dsl.not(query), guard), guard, null) : notPushed(flaw);
  }

  boolean isExact() {
    return flaw == null;
  }

  boolean isGuarded() {
    return !guard.equals(Dsl.NONE);
  }

  boolean isPushed() {
    return isExact() || !query.equals(Dsl.ALL);
  }

  private static Graded combine(JsonNode query, List<Graded> parts) {
    if (query.equals(Dsl.NONE)) {
      return NONE;
    }
    String flaw =
        parts.stream().map(Graded::flaw).filter(Objects::nonNull).findFirst().orElse(null);
    return new Graded(query, Dsl.or(Items.map(parts, Graded::guard)), flaw);
  }
}
