package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;

/** Builds Query DSL as trees, which are shared and never changed once returned. */
public final class Dsl {
  /** Matches every document. */
  public static final JsonNode ALL = object("match_all", object());

  /** Matches no document. */
  public static final JsonNode NONE = object("match_none", object());

  /** The field that numbers the writes to a shard. */
  public static final String SEQUENCE_NUMBER = "_seq_no";

  private Dsl() {}

  /** Matches what all the queries match, without scoring. */
  public static JsonNode and(Collection<JsonNode> queries) {
    ArrayNode required = JsonNodeFactory.instance.arrayNode();
    ArrayNode excluded = JsonNodeFactory.instance.arrayNode();
    for (JsonNode query : queries) {
      if (query.equals(NONE)) {
        return NONE;
      }
      JsonNode bool = query.path("bool");
      if (hasOnly(bool, "filter", "must_not")) {
        bool.path("filter").forEach(required::add);
        bool.path("must_not").forEach(excluded::add);
      } else if (!query.equals(ALL)) {
        required.add(query);
      }
    }
    if (excluded.isEmpty() && required.size() <= 1) {
      return required.isEmpty() ? ALL : required.get(0);
    }
    ObjectNode bool = object();
    if (!required.isEmpty()) {
      bool.set("filter", required);
    }
    if (!excluded.isEmpty()) {
      bool.set("must_not", excluded);
    }
    return object("bool", bool);
  }

  public static JsonNode and(JsonNode... queries) {
    return and(List.of(queries));
  }

  /** Matches what any of the queries matches. */
  public static JsonNode or(Collection<JsonNode> queries) {
    List<JsonNode> options = new ArrayList<>();
    for (JsonNode query : queries) {
      if (query.equals(ALL)) {
        return ALL;
      }
      JsonNode bool = query.path("bool");
      if (bool.size() == 2
          && bool.path("should").isArray()
          && bool.path("minimum_should_match").intValue() == 1) {
        bool.path("should").forEach(options::add);
      } else if (!query.equals(NONE)) {
        options.add(query);
      }
    }
    // Hashing a query walks all of it, and most calls have only one.
    if (options.size() > 1) {
      options = List.copyOf(new LinkedHashSet<>(options));
    }
    if (options.size() <= 1) {
      return options.isEmpty() ? NONE : options.get(0);
    }
    return object("bool", object("should", array(options)).put("minimum_should_match", 1));
  }

  public static JsonNode or(JsonNode... queries) {
    return or(List.of(queries));
  }

  /** Matches what the query does not, documents without its field included. */
  public static JsonNode not(JsonNode query) {
    if (query.equals(ALL) || query.equals(NONE)) {
      return query.equals(ALL) ? NONE : ALL;
    }
    return object("bool", object("must_not", array(List.of(query))));
  }

  public static JsonNode exists(String field) {
    return object("exists", object().put("field", field));
  }

  /** Matches the documents in which Elasticsearch left a value of the field unindexed. */
  public static JsonNode ignored(String field) {
    return term("_ignored", TextNode.valueOf(field));
  }

  public static JsonNode ignoredAny(Collection<String> fields, int maxTerms) {
    return terms("_ignored", fields.stream().<JsonNode>map(TextNode::valueOf).toList(), maxTerms);
  }

  /** Matches what the query does, adds nothing to a score, and is listed in each hit it matches. */
  public static JsonNode named(String name, JsonNode query) {
    return object("constant_score", object("filter", query).put("_name", name).put("boost", 0));
  }

  /** Matches what the query does, and adds nothing to a score. */
  public static JsonNode unscored(JsonNode query) {
    return object("bool", object("filter", array(List.of(query))));
  }

  /** Matches what both match, with the score of the query. */
  public static JsonNode scoredWithin(JsonNode query, JsonNode filter) {
    return object("bool", object("must", query).set("filter", filter));
  }

  /** Matches the documents of the concrete indices. */
  public static JsonNode inIndices(List<String> names, int maxTerms) {
    return terms("_index", names.stream().<JsonNode>map(TextNode::valueOf).toList(), maxTerms);
  }

  /** Matches the documents numbered from {@code start} up to {@code end}. */
  public static JsonNode sequenceNumbers(long start, long end) {
    return onField("range", SEQUENCE_NUMBER, object().put("gte", start).put("lt", end));
  }

  /** Matches the documents with these numbers. */
  static JsonNode sequenceNumbers(List<Long> numbers) {
    List<JsonNode> values =
        numbers.stream().<JsonNode>map(JsonNodeFactory.instance::numberNode).toList();
    return terms(SEQUENCE_NUMBER, values, Math.max(1, values.size()));
  }

  static JsonNode term(String field, JsonNode value) {
    return onField("term", field, value);
  }

  public static JsonNode terms(String field, List<JsonNode> values, int maxTerms) {
    return values.size() == 1
        ? term(field, values.get(0))
        : inBatches(values, maxTerms, batch -> onField("terms", field, batch));
  }

  static JsonNode regexp(String field, String pattern) {
    return onField("regexp", field, object().put("value", pattern).put("flags", "NONE"));
  }

  static JsonNode ids(List<JsonNode> ids, int maxIds) {
    return inBatches(ids, maxIds, batch -> object("ids", object("values", batch)));
  }

  public static JsonNode nested(String path, JsonNode query) {
    return query.equals(NONE)
        ? NONE
        : object("nested", object("query", query).put("path", path).put("ignore_unmapped", true));
  }

  /** A query of the form {@code {type: {field: argument}}}. */
  static JsonNode onField(String type, String field, JsonNode argument) {
    return object(type, object(field, argument));
  }

  /** The queries directly inside a compound query. */
  static List<JsonNode> children(JsonNode query) {
    if (query.has("nested")) {
      return List.of(query.path("nested").path("query"));
    }
    List<JsonNode> children = new ArrayList<>();
    query.path("bool").forEach(clauses -> clauses.forEach(children::add));
    return children;
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ObjectNode object(String name, JsonNode value) {
    return object().set(name, value);
  }

  static ArrayNode array(List<JsonNode> items) {
    return JsonNodeFactory.instance.arrayNode(items.size()).addAll(items);
  }

  private static JsonNode inBatches(
      List<JsonNode> values, int batchSize, Function<JsonNode, JsonNode> query) {
    List<JsonNode> batches = new ArrayList<>();
    for (int start = 0; start < values.size(); start += batchSize) {
      int size = Math.min(batchSize, values.size() - start);
      batches.add(query.apply(array(values.subList(start, start + size))));
    }
    return or(batches);
  }

  private static boolean hasOnly(JsonNode bool, String first, String second) {
    int arrays = (bool.path(first).isArray() ? 1 : 0) + (bool.path(second).isArray() ? 1 : 0);
    return arrays > 0 && arrays == bool.size();
  }
}
