package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Reply;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Several searches of the same documents as one: the hits of at most one of them, and the counts
 * and aggregations of the others. A search whose query only adds conditions can ride along, under a
 * {@code filter} aggregation.
 */
final class CombinedSearch {
  private static final Set<String> PARTS_OF_AGGREGATE =
      Set.of("size", "track_total_hits", "query", "aggs", "pit");
  private static final Set<String> PARTS_OF_BOOL =
      Set.of("must", "filter", "must_not", "should", "minimum_should_match", "_name");
  private static final String DOCUMENTS = "combined_documents";

  private final JsonNode first;
  private final Set<JsonNode> shared;

  /** The bodies, of which the first gives the query. */
  private final List<JsonNode> members = new ArrayList<>();

  private CombinedSearch(JsonNode first) {
    this.first = first;
    this.shared = conditions(first);
    members.add(first);
  }

  /** Combines as many of the bodies as it can, if that is at least two. */
  static Optional<CombinedSearch> of(List<JsonNode> bodies) {
    JsonNode first =
        Collections.min(
            bodies,
            Comparator.comparing((JsonNode body) -> !wantsHits(body))
                .thenComparing(body -> conditions(body).size()));
    if (!wantsHits(first) && !isAggregate(first)) {
      return Optional.empty();
    }
    CombinedSearch search = new CombinedSearch(first);
    List<JsonNode> others = new ArrayList<>(bodies);
    others.remove(first);
    others.removeIf(body -> !isAggregate(body) || !conditions(body).containsAll(search.shared));
    // A filter aggregation visits every match of the query, which must be visited anyway.
    boolean visitsAll =
        Items.concat(List.of(first), others).stream()
            .anyMatch(
                body ->
                    !wantsHits(body)
                        && search.extra(body).isEmpty()
                        && (body.has("aggs") || !search.shared.isEmpty()));
    others.stream()
        .filter(body -> visitsAll || search.extra(body).isEmpty())
        .forEach(search.members::add);
    return Optional.of(search).filter(found -> found.members.size() > 1);
  }

  List<JsonNode> members() {
    return members;
  }

  /** The body of the one search, without its point in time. */
  ObjectNode body() {
    ObjectNode body = Dsl.object().setAll((ObjectNode) first);
    body.put("track_total_hits", true).remove(List.of("aggs", "pit"));
    ObjectNode aggregations = Dsl.object();
    for (int i = wantsHits(first) ? 1 : 0; i < members.size(); i++) {
      JsonNode member = members.get(i);
      String prefix = prefix(i);
      ObjectNode parent = aggregations;
      if (!extra(member).isEmpty()) {
        ObjectNode narrowed = aggregations.putObject(prefix).set("filter", Dsl.and(extra(member)));
        // A _doc_count field would inflate the bucket's own count.
        parent =
            narrowed.putObject("aggs").set(DOCUMENTS, JsonTrees.onField("value_count", "_index"));
      }
      for (Map.Entry<String, JsonNode> aggregation : member.path("aggs").properties()) {
        parent.set(prefix + aggregation.getKey(), aggregation.getValue());
      }
    }
    return aggregations.isEmpty() ? body : body.set("aggs", aggregations);
  }

  /** The reply that each member would have had alone. */
  List<Reply> split(Reply reply) {
    ObjectNode whole = (ObjectNode) reply.tree();
    List<Reply> replies = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      // The hits are left as they came, since writing them again could respell a number.
      replies.add(wantsHits(members.get(i)) ? reply : reply.withBody(share(whole, i)));
    }
    return replies;
  }

  private JsonNode share(ObjectNode whole, int member) {
    String prefix = prefix(member);
    JsonNode all = whole.path("aggregations");
    JsonNode parent = all.has(prefix) ? all.get(prefix) : all;
    ObjectNode own = Dsl.object().setAll(whole);
    own.remove("aggregations");
    long total =
        all.has(prefix)
            ? parent.path(DOCUMENTS).path("value").asLong()
            : whole.at("/hits/total/value").asLong();
    own.putObject("hits").putObject("total").put("value", total).put("relation", "eq");
    for (Map.Entry<String, JsonNode> aggregation : members.get(member).path("aggs").properties()) {
      if (parent.has(prefix + aggregation.getKey())) {
        own.withObjectProperty("aggregations")
            .set(aggregation.getKey(), parent.get(prefix + aggregation.getKey()));
      }
    }
    return own;
  }

  private List<JsonNode> extra(JsonNode body) {
    return conditions(body).stream().filter(condition -> !shared.contains(condition)).toList();
  }

  private static String prefix(int member) {
    return "r" + member + "_";
  }

  private static boolean wantsHits(JsonNode body) {
    return body.path("size").asInt() > 0;
  }

  private static boolean isAggregate(JsonNode body) {
    return !wantsHits(body)
        && body.propertyStream().map(Map.Entry::getKey).allMatch(PARTS_OF_AGGREGATE::contains);
  }

  /** The queries that a document must match, without those that only score it or name it. */
  private static Set<JsonNode> conditions(JsonNode body) {
    Set<JsonNode> conditions = new LinkedHashSet<>();
    collect(body.path("query"), conditions);
    return conditions;
  }

  private static void collect(JsonNode query, Set<JsonNode> conditions) {
    JsonNode bool = query.path("bool");
    boolean needsNoOption =
        bool.has("minimum_should_match")
            ? bool.get("minimum_should_match").asText().equals("0")
            : !bool.has("should") || !bool.path("must").isEmpty() || !bool.path("filter").isEmpty();
    if (query.isArray()) {
      query.forEach(clause -> collect(clause, conditions));
    } else if (bool.isObject()
        && needsNoOption
        && (!bool.path("must").isEmpty() || !bool.path("filter").isEmpty())
        && bool.propertyStream().map(Map.Entry::getKey).allMatch(PARTS_OF_BOOL::contains)) {
      collect(bool.path("must"), conditions);
      collect(bool.path("filter"), conditions);
      exclude(bool.path("must_not"), conditions);
    } else if (bool.size() == 1 && bool.has("must_not")) {
      exclude(bool.get("must_not"), conditions);
    } else if (!query.isMissingNode() && !query.equals(Dsl.ALL)) {
      conditions.add(query);
    }
  }

  private static void exclude(JsonNode clauses, Set<JsonNode> conditions) {
    if (clauses.isArray()) {
      clauses.forEach(clause -> conditions.add(Dsl.not(clause)));
    } else if (clauses.isObject()) {
      conditions.add(Dsl.not(clauses));
    }
  }
}
