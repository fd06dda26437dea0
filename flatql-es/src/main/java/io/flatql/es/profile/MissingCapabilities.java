package io.flatql.es.profile;

import static io.flatql.es.profile.Capability.AGGREGATIONS;
import static io.flatql.es.profile.Capability.DOC_VALUES;
import static io.flatql.es.profile.Capability.ESQL;
import static io.flatql.es.profile.Capability.EXPENSIVE_QUERIES;
import static io.flatql.es.profile.Capability.FILTERED_SNAPSHOTS;
import static io.flatql.es.profile.Capability.RANDOM_SAMPLES;
import static io.flatql.es.profile.Capability.RICH_QUERIES;
import static io.flatql.es.profile.Capability.RUNTIME_FIELDS;
import static io.flatql.es.profile.Capability.SORTS;
import static io.flatql.es.profile.Capability.STRING_RANGES;

import io.flatql.es.client.ClusterException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The capabilities that a failed request shows the cluster to lack.
 *
 * @param lifetime how long later statements should do without them
 */
record MissingCapabilities(Set<Capability> capabilities, Duration lifetime) {
  /** What a server lacks changes only with an upgrade. */
  static final Duration UNTIL_UPGRADE = Duration.ofDays(1);

  /** An operator can change a setting at any time. */
  static final Duration UNTIL_RECONFIGURED = Duration.ofMinutes(5);

  private static final Pattern UNKNOWN_SYNTAX =
      Pattern.compile("(?:unknown query|Unknown key for a \\w+ in) \\[(\\w+)]");

  /** By the word of the Query DSL that they need. Pages of ES|QL are proved by aggregations. */
  private static final Map<String, Set<Capability>> BY_SYNTAX =
      Map.of(
          "aggs",
          Set.of(AGGREGATIONS, RANDOM_SAMPLES, ESQL),
          "sort",
          Set.of(SORTS),
          "docvalue_fields",
          Set.of(DOC_VALUES),
          "runtime_mappings",
          Set.of(RUNTIME_FIELDS),
          "wildcard",
          Set.of(EXPENSIVE_QUERIES),
          "regexp",
          Set.of(EXPENSIVE_QUERIES),
          "match_phrase",
          Set.of(RICH_QUERIES));

  /** The refusal that a failure amounts to, which for most failures has no capabilities. */
  static MissingCapabilities of(ClusterException failure) {
    String message = String.valueOf(failure.getMessage());
    if (message.contains("allow_expensive_queries")) {
      return new MissingCapabilities(Set.of(STRING_RANGES, EXPENSIVE_QUERIES), UNTIL_RECONFIGURED);
    }
    if (failure.hasType("too_many_clauses") || failure.hasType("too_many_nested_clauses")) {
      // The words of one statement's text were too many.
      return new MissingCapabilities(Set.of(RICH_QUERIES), Duration.ZERO);
    }
    if (message.contains("_pit] does not support having a body")) {
      return new MissingCapabilities(Set.of(FILTERED_SNAPSHOTS), UNTIL_UPGRADE);
    }
    if (message.contains("[knn] unknown field [k]")) {
      return new MissingCapabilities(Set.of(Capability.KNN_K), UNTIL_UPGRADE);
    }
    Matcher unknown = UNKNOWN_SYNTAX.matcher(message);
    return new MissingCapabilities(
        unknown.find() ? BY_SYNTAX.getOrDefault(unknown.group(1), Set.of()) : Set.of(),
        UNTIL_UPGRADE);
  }
}
