package io.flatql.es.profile;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Which fields get an inverted index or points when their mapping does not say. A query on any
 * other field scans doc values, which a cluster may refuse as expensive.
 */
public enum DefaultIndexing {
  ALL,
  /** A time series. */
  ALL_BUT_METRICS,
  /** Logs with doc value skippers, which are sorted by host and time. */
  ALL_BUT_SORT_FIELDS,
  /** A columnar index, or a time series with doc value skippers. */
  ONLY_TEXT;

  /** Whether the field is indexed, given its full name and its part of the mapping. */
  public boolean indexes(String name, JsonNode definition) {
    // A field without doc values is indexed, or else it could not be searched at all.
    return definition.has("index") || !definition.path("doc_values").asBoolean(true)
        ? definition.path("index").asBoolean(true)
        : switch (this) {
          case ALL -> true;
          case ALL_BUT_METRICS -> !definition.has("time_series_metric");
          case ALL_BUT_SORT_FIELDS -> !name.equals("@timestamp") && !name.equals("host.name");
          case ONLY_TEXT ->
              switch (definition.path("type").asText()) {
                case "text", "match_only_text", "search_as_you_type", "wildcard", "nested" -> true;
                // Metadata has no type, and a constant is in the mapping itself.
                case "", "constant_keyword" -> true;
                default -> false;
              };
        };
  }
}
