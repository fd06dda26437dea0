package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.late.IndexFindings.Progress;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.pushdown.Dsl;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An index as the check sees it.
 *
 * @param mappingDigest tells its mapping from earlier ones
 * @param mappingAge how long that mapping has been known
 * @param documentBytes the mean size of its documents, or 0 if that is unknown
 */
public record CheckedIndex(
    ConcreteIndex index,
    UUID mappingDigest,
    Duration mappingAge,
    long documentBytes,
    IndexFindings findings) {
  private static final Duration REFRESH_SLACK = Duration.ofSeconds(5);
  private static final Pattern INTERVAL = Pattern.compile("(\\d{1,6})(ms|s|m|h)");

  /** The columns that no check has settled yet. */
  public List<String> unsettled(String table, Collection<String> columns) {
    return columns.stream().filter(column -> progress(table, column) != Progress.CHECKED).toList();
  }

  String name() {
    return index.name();
  }

  Progress progress(String table, String column) {
    return findings.progress(table, column, mappingDigest);
  }

  /** Whether a timed refresh has by now shown every document that is older than the mapping. */
  boolean isRefreshed() {
    Matcher interval = INTERVAL.matcher(index.profile().refreshInterval());
    if (!interval.matches()) {
      return false;
    }
    ChronoUnit unit =
        switch (interval.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          default -> ChronoUnit.HOURS;
        };
    return mappingAge.compareTo(REFRESH_SLACK.plus(Long.parseLong(interval.group(1)), unit)) > 0;
  }

  /**
   * Matches the documents of the indices, in a search of {@code searched} indices that include
   * them. Every shard resolves every name in such a query, so it is left out where that is
   * possible.
   */
  static JsonNode query(Collection<CheckedIndex> indices, int searched) {
    if (indices.size() == searched) {
      return Dsl.ALL;
    }
    IndexGroup group = new IndexGroup(indices.stream().map(CheckedIndex::index).toList());
    return Dsl.inIndices(group.names(), group.least(ConcreteIndex::maxTermsCount));
  }
}
