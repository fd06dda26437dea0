package io.flatql.es.read.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.esql.UntranslatableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes a guard in the syntax of query strings. That is the only way for ES|QL to test a query on
 * each row, and it is many times faster than reading {@code _ignored}.
 */
final class QueryStrings {
  static final String ALL = "*:*";

  private QueryStrings() {}

  /** Translates the few kinds of query that guards are made of. */
  static String of(JsonNode query) {
    if (query.equals(Dsl.ALL)) {
      return ALL;
    } else if (query.has("bool")) {
      return combination(query.get("bool"));
    } else if (query.has("exists")) {
      return "_exists_:" + quoted(query.at("/exists/field"));
    } else if (query.has("term") || query.has("terms")) {
      Map.Entry<String, JsonNode> test = query.elements().next().properties().iterator().next();
      List<String> values = new ArrayList<>();
      for (JsonNode value : query.has("term") ? List.of(test.getValue()) : test.getValue()) {
        values.add(escaped(test.getKey()) + ":" + quoted(value));
      }
      return anyOf(values);
    }
    JsonNode range = query.path("range").path(Dsl.SEQUENCE_NUMBER);
    if (range.has("gte") && range.has("lt")) {
      return Dsl.SEQUENCE_NUMBER + ":[" + range.get("gte") + " TO " + range.get("lt") + "}";
    }
    throw untestable();
  }

  private static String combination(JsonNode bool) {
    List<String> options = new ArrayList<>();
    bool.path("should").forEach(option -> options.add(of(option)));
    List<String> clauses = new ArrayList<>();
    bool.path("filter").forEach(required -> clauses.add("+" + of(required)));
    bool.path("must_not").forEach(excluded -> clauses.add("-" + of(excluded)));
    if (bool.has("must") || options.isEmpty() == clauses.isEmpty()) {
      throw untestable();
    }
    return clauses.isEmpty()
        ? anyOf(options)
        : "(" + (bool.has("filter") ? "" : "+" + ALL + " ") + String.join(" ", clauses) + ")";
  }

  private static String anyOf(List<String> options) {
    return "(" + String.join(" OR ", options) + ")";
  }

  private static String quoted(JsonNode value) {
    if (!value.isValueNode()) {
      throw untestable();
    }
    return '"' + value.asText().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String escaped(String field) {
    return field.replaceAll("[\\p{Punct}\\s\\u3000&&[^._]]", "\\\\$0");
  }

  private static UntranslatableException untestable() {
    return new UntranslatableException("ES|QL cannot check that the index holds every value");
  }
}
