package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Answers a search in the order in which documents were added. A hit has all its source or none.
 */
final class Search {
  private static final int DEFAULT_SIZE = 10;
  private static final Set<String> STORAGE_ORDERS = Set.of("_doc", "_shard_doc");
  private static final Set<String> OPTIONS =
      Set.of(
          "query",
          "size",
          "from",
          "sort",
          "search_after",
          "slice",
          "pit",
          "_source",
          "stored_fields",
          "track_total_hits",
          "track_scores",
          "terminate_after",
          "timeout");

  private final JsonNode body;
  private final int sortKeys;
  private final Map<String, Predicate<Document>> namedQueries = new LinkedHashMap<>();

  private Search(JsonNode body) {
    this.body = body;
    for (Map.Entry<String, JsonNode> option : body.properties()) {
      if (!OPTIONS.contains(option.getKey())) {
        throw ErrorReplyException.unknownOption(option.getKey());
      }
    }
    List<String> orders =
        Json.elements(body.path("sort")).stream().map(Search::storageOrder).toList();
    // A point in time adds its own tie-breaker to any sort.
    boolean tieBreaker = body.has("pit") && !orders.isEmpty() && !orders.contains("_shard_doc");
    this.sortKeys = orders.size() + (tieBreaker ? 1 : 0);
    // A server refuses an unknown query even if it has no document to run it on.
    var unused = Queries.compile(body.path("query"), new Index("", Json.object()));
    findNamedQueries(body.path("query"));
  }

  /** What every reply from shards begins with. */
  static ObjectNode reply() {
    ObjectNode reply = Json.object();
    reply
        .putObject("_shards")
        .put("total", 1)
        .put("successful", 1)
        .put("skipped", 0)
        .put("failed", 0);
    return reply;
  }

  static ObjectNode count(List<Document> documents, JsonNode body) {
    return reply().put("count", documents.stream().filter(matcher(body.path("query"))).count());
  }

  static ObjectNode run(List<Document> documents, JsonNode body) {
    return new Search(body).over(documents);
  }

  private ObjectNode over(List<Document> documents) {
    int slices = body.path("slice").path("max").asInt(1);
    int slice = body.path("slice").path("id").asInt(0);
    List<Document> matches =
        documents.stream()
            .filter(document -> document.position() % slices == slice)
            .filter(matcher(body.path("query")))
            .toList();
    ObjectNode reply = Json.object().put("took", 0).put("timed_out", false).setAll(reply());
    ObjectNode hits = reply.putObject("hits");
    if (!body.path("track_total_hits").asText().equals("false")) {
      hits.putObject("total").put("value", matches.size()).put("relation", "eq");
    }
    ArrayNode page = hits.putArray("hits");
    long after = body.path("search_after").path(0).asLong(-1);
    matches.stream()
        .filter(document -> document.position() > after)
        .skip(body.path("from").asInt(0))
        .limit(body.path("size").asInt(DEFAULT_SIZE))
        .forEach(document -> page.add(hit(document)));
    return reply;
  }

  private ObjectNode hit(Document document) {
    ObjectNode hit = Json.object().put("_index", document.index().name());
    boolean stored = !body.path("stored_fields").asText().equals("_none_");
    if (stored) {
      hit.put("_id", document.id());
    }
    hit.put("_score", 0.0);
    if (stored && body.path("_source").asBoolean(true)) {
      hit.putRawValue("_source", new RawValue(document.text()));
    }
    for (int i = 0; i < sortKeys; i++) {
      hit.withArrayProperty("sort").add(document.position());
    }
    namedQueries.forEach(
        (name, query) -> {
          if (query.test(document)) {
            hit.withArrayProperty("matched_queries").add(name);
          }
        });
    return hit;
  }

  private static Predicate<Document> matcher(JsonNode query) {
    Map<Index, Predicate<Document>> byIndex = new HashMap<>();
    return document ->
        byIndex
            .computeIfAbsent(document.index(), index -> Queries.compile(query, index))
            .test(document);
  }

  /**
   * A name stands in the body of a query, or under its field, as in {@code term} and {@code range}.
   */
  private void findNamedQueries(JsonNode query) {
    for (JsonNode clause : query) {
      JsonNode name = clause.path("_name");
      if (query.has("bool") || query.has("constant_score")) {
        clause.forEach(children -> Json.elements(children).forEach(this::findNamedQueries));
      } else {
        name = clause.findPath("_name");
      }
      if (name.isTextual()) {
        namedQueries.merge(name.asText(), matcher(query), Predicate::or);
      }
    }
  }

  private static String storageOrder(JsonNode key) {
    String name = key.isObject() ? key.fieldNames().next() : key.asText();
    if (!STORAGE_ORDERS.contains(name) || key.toString().contains("desc")) {
      throw ErrorReplyException.unknownOption("sort");
    }
    return name;
  }
}
