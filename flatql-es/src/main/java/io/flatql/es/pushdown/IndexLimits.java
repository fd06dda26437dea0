package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.profile.Capability;
import java.util.HashSet;
import java.util.Set;

/**
 * The limits that a group of indices puts on queries.
 *
 * @param maxTerms the most values in a {@code terms} query
 * @param maxIds the most values in an {@code ids} query
 * @param hasStandardAnalyzer whether the default analyzer is the built-in standard one
 */
record IndexLimits(
    Set<Capability> capabilities,
    int maxTerms,
    int maxIds,
    int maxRegexLength,
    boolean hasStandardAnalyzer) {
  static final GradedQuery REFUSED =
      GradedQuery.notPushed("the cluster does not allow that kind of query");

  /** The fewest clauses that any node allows in a search, less some for the scan's own. */
  static final int MOST_CLAUSES = 950;

  /** Likewise, how deep queries may be nested. */
  static final int MOST_DEPTH = 14;

  private static final int LONGEST_REGEX = 1000;

  static IndexLimits of(IndexGroup group, Set<Capability> capabilities) {
    int maxTerms = group.least(ConcreteIndex::maxTermsCount);
    int maxIds = Math.min(maxTerms, group.least(ConcreteIndex::maxResultWindow));
    return new IndexLimits(
        capabilities,
        maxTerms,
        maxIds,
        Math.min(LONGEST_REGEX, group.least(index -> index.profile().maxRegexLength())),
        group.indices().stream().allMatch(index -> index.profile().hasStandardAnalyzer()));
  }

  /** The limits on the members of a list's objects, which no runtime field can tell apart. */
  IndexLimits insideObjects() {
    Set<Capability> fewer = new HashSet<>(capabilities);
    fewer.remove(Capability.RUNTIME_FIELDS);
    return new IndexLimits(fewer, maxTerms, maxIds, maxRegexLength, hasStandardAnalyzer);
  }

  boolean allows(Capability capability) {
    return capabilities.contains(capability);
  }

  /** About how many clauses the cluster will count in a query. */
  static int clauses(JsonNode query) {
    int clauses = 0;
    for (JsonNode child : Dsl.children(query)) {
      clauses += clauses(child);
    }
    for (JsonNode match : query.path("match")) {
      clauses += match.path("query").asText().split("[^A-Za-z0-9]+", -1).length;
    }
    return Math.max(1, clauses);
  }

  static int depth(JsonNode query) {
    return 1 + Dsl.children(query).stream().mapToInt(IndexLimits::depth).max().orElse(0);
  }
}
