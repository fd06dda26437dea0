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
record GradedQuery(JsonNode query, JsonNode guard, @Nullable String flaw) {
  static final GradedQuery ALL = exact(Dsl.ALL);
  static final GradedQuery NONE = exact(Dsl.NONE);

  static GradedQuery exact(JsonNode query) {
    return new GradedQuery(query, Dsl.NONE, null);
  }

  static GradedQuery superset(JsonNode query, String flaw) {
    return query.equals(Dsl.NONE) ? NONE : new GradedQuery(query, Dsl.NONE, flaw);
  }

  static GradedQuery notPushed(String reason) {
    return superset(Dsl.ALL, reason);
  }

  static GradedQuery and(List<GradedQuery> parts) {
    return combine(Dsl.and(Items.map(parts, GradedQuery::query)), parts);
  }

  static GradedQuery or(List<GradedQuery> parts) {
    return parts.contains(ALL) ? ALL : combine(Dsl.or(Items.map(parts, GradedQuery::query)), parts);
  }

  /** The same, except that it also matches, and says nothing of, the doubted documents. */
  GradedQuery doubting(JsonNode doubted) {
    return doubted.equals(Dsl.NONE) || query.equals(Dsl.NONE)
        ? this
        : new GradedQuery(Dsl.or(query, doubted), Dsl.or(guard, doubted), flaw);
  }

  /** The other documents. Nothing can be said of those unless this query is exact. */
  GradedQuery complement() {
    return flaw == null
        ? new GradedQuery(Dsl.or(Dsl.not(query), guard), guard, null)
        : notPushed(flaw);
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

  private static GradedQuery combine(JsonNode query, List<GradedQuery> parts) {
    if (query.equals(Dsl.NONE)) {
      return NONE;
    }
    String flaw =
        parts.stream().map(GradedQuery::flaw).filter(Objects::nonNull).findFirst().orElse(null);
    return new GradedQuery(query, Dsl.or(Items.map(parts, GradedQuery::guard)), flaw);
  }
}
