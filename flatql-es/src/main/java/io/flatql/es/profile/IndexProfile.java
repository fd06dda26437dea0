package io.flatql.es.profile;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The settings of one index, with their defaults. Elasticsearch does not write a default into the
 * index, and chooses many of them by the index's mode and the version that created it.
 *
 * @param settings those that bear on reading the index, by flat name
 */
public record IndexProfile(Map<String, String> settings) {
  /** The beginnings of the names of the settings that bear on reading an index. */
  public static final List<String> SETTINGS =
      List.of(
          "index.uuid",
          "index.creation_date",
          "index.version.created",
          "index.number_of_shards",
          "index.mode",
          "index.refresh_interval",
          "index.max_",
          "index.mapping.",
          "index.analysis.analyzer.default",
          "index.analysis.analyzer.standard",
          "index.disable_sequence_numbers",
          "index.seq_no.",
          "index.query.parse.");

  private static final String CREATED = "index.version.created";
  private static final int LOGS_IGNORE_ABOVE = 8191;

  /** Reads the {@code settings} object that the cluster gives for an index. */
  public static IndexProfile of(JsonNode settings) {
    Map<String, String> flat = new HashMap<>();
    flatten(settings, "", flat);
    flat.keySet().removeIf(name -> SETTINGS.stream().noneMatch(name::startsWith));
    return new IndexProfile(flat);
  }

  /** Tells the index from an earlier one of the same name. A serverless project may hide it. */
  public String uuidOr(String name) {
    String uuid = settings.get("index.uuid");
    return uuid != null ? uuid : name + "@" + settings.get("index.creation_date");
  }

  /** Whether the number of shards is known. A serverless project hides it. */
  public boolean showsShards() {
    return settings.containsKey("index.number_of_shards");
  }

  /** The number of primary shards, or 1 if it is hidden. */
  public int shards() {
    return number("index.number_of_shards", 1);
  }

  public int maxResultWindow() {
    return number("index.max_result_window", 10_000);
  }

  public int maxTermsCount() {
    return number("index.max_terms_count", 65_536);
  }

  /** Logs and time series may be routed by their fields, and then refuse any other routing. */
  public boolean takesRouting() {
    return showsShards() && !isLogsOrMetrics();
  }

  public int maxRegexLength() {
    return number("index.max_regex_length", 1_000);
  }

  /** Whether the index redefines neither the default analyzer nor the standard one. */
  public boolean hasStandardAnalyzer() {
    return settings.keySet().stream()
        .noneMatch(
            name ->
                name.startsWith("index.analysis.analyzer.default.")
                    || name.startsWith("index.analysis.analyzer.standard."));
  }

  public int maxDocValueFields() {
    return number("index.max_docvalue_fields_search", 100);
  }

  /** The most hits of a {@code top_hits} aggregation. */
  public int maxTopHits() {
    return number("index.max_inner_result_window", 100);
  }

  /** A time such as {@code 30s}, or {@code -1} if only a request refreshes the index. */
  public String refreshInterval() {
    return settings.getOrDefault("index.refresh_interval", "1s");
  }

  /** Whether {@code _seq_no} can be queried, sorted and aggregated. */
  public boolean hasSequenceNumbers() {
    return !flag("index.disable_sequence_numbers", isColumnar());
  }

  /** Whether a range of {@code _seq_no} visits its own documents only, and not the whole shard. */
  public boolean hasCheapSequenceRanges() {
    boolean lacksPoints =
        isLogsOrMetrics() && createdSince(ServerChange.SEQUENCE_NUMBERS_WITHOUT_POINTS);
    String options = settings.get("index.seq_no.index_options");
    return hasSequenceNumbers()
        && (options == null ? !lacksPoints : !options.equalsIgnoreCase("doc_values_only"));
  }

  public DefaultIndexing defaultIndexing() {
    boolean hasSkippers =
        flag("index.mapping.use_doc_values_skipper", createdSince(ServerChange.DOC_VALUE_SKIPPERS));
    if (flag("index.mapping.index_disabled_by_default", isColumnar())) {
      return DefaultIndexing.ONLY_TEXT;
    }
    if (isTimeSeries()) {
      return hasSkippers ? DefaultIndexing.ONLY_TEXT : DefaultIndexing.ALL_BUT_METRICS;
    }
    return isLogs() && hasSkippers ? DefaultIndexing.ALL_BUT_SORT_FIELDS : DefaultIndexing.ALL;
  }

  /** Whether a search leaves vectors out of {@code _source}. */
  public boolean omitsVectors() {
    return flag(
        "index.mapping.exclude_source_vectors", createdSince(ServerChange.VECTORS_OUTSIDE_SOURCE));
  }

  /** {@code stored}, {@code synthetic}, {@code disabled}, or a mode of a later version. */
  public String sourceMode() {
    return settings
        .getOrDefault("index.mapping.source.mode", isLogsOrMetrics() ? "synthetic" : "stored")
        .toLowerCase(Locale.ROOT);
  }

  /** The {@code ignore_above} of a field that has none; the largest int if there is no limit. */
  public int ignoreAbove() {
    return number("index.mapping.ignore_above", isLogs() ? LOGS_IGNORE_ABOVE : Integer.MAX_VALUE);
  }

  public boolean ignoresMalformed() {
    return flag(
        "index.mapping.ignore_malformed",
        isLogs() && createdSince(ServerChange.LOGS_IGNORE_MALFORMED));
  }

  public boolean coerces() {
    return flag("index.mapping.coerce", true);
  }

  /** Whether new fields are left unmapped once the index has too many. */
  public boolean dropsFieldsOverLimit() {
    return flag("index.mapping.total_fields.ignore_dynamic_beyond_limit", isLogs());
  }

  /** Whether the index fails a search that names a field which it does not map. */
  public boolean refusesUnmappedFields() {
    return !flag("index.query.parse.allow_unmapped_fields", true);
  }

  boolean showsVersion() {
    return settings.containsKey(CREATED);
  }

  /** An index that hides its version is in a serverless project, which runs the newest. */
  int version() {
    return number(CREATED, Integer.MAX_VALUE);
  }

  private boolean createdSince(ServerChange release) {
    return release.isIn(version());
  }

  private String mode() {
    return settings.getOrDefault("index.mode", "standard").toLowerCase(Locale.ROOT);
  }

  /** {@code logsdb} and {@code logsdb_columnar}. */
  private boolean isLogs() {
    return mode().startsWith("logs");
  }

  private boolean isTimeSeries() {
    return mode().equals("time_series");
  }

  private boolean isColumnar() {
    return mode().endsWith("columnar");
  }

  /** The modes that trade the original source and some indexes for space. */
  private boolean isLogsOrMetrics() {
    return isLogs() || isTimeSeries() || isColumnar();
  }

  private boolean flag(String name, boolean standard) {
    String value = settings.get(name);
    return value == null ? standard : Boolean.parseBoolean(value);
  }

  private int number(String name, int standard) {
    String value = settings.get(name);
    try {
      return value == null ? standard : Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw new QueryException(
          ErrorCode.CLUSTER_ERROR,
          "Elasticsearch gave \"" + value + "\" for a numeric index setting",
          e);
    }
  }

  private static void flatten(JsonNode object, String prefix, Map<String, String> flat) {
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      if (entry.getValue().isObject()) {
        flatten(entry.getValue(), prefix + entry.getKey() + ".", flat);
      } else {
        flat.put(prefix + entry.getKey(), entry.getValue().asText());
      }
    }
  }
}
