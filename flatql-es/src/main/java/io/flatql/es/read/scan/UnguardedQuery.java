package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;

/**
 * A query as it is shown to people: without the branches that look for documents which the index
 * misrepresents. On an index that has none, it finds the same documents.
 */
final class UnguardedQuery {
  private UnguardedQuery() {}

  static JsonNode of(JsonNode query) {
    if (isGuard(query)) {
      return Dsl.NONE;
    }
    JsonNode bool = query.path("bool");
    if (bool.isMissingNode() || bool.has("_name")) {
      return query;
    }
    List<JsonNode> required = new ArrayList<>(clauses(bool, "filter"));
    clauses(bool, "must_not").forEach(excluded -> required.add(Dsl.not(excluded)));
    List<JsonNode> scoring = clauses(bool, "must");
    List<JsonNode> optional =
        clauses(bool, "should").stream().filter(clause -> !clause.equals(Dsl.NONE)).toList();
    if (bool.path("minimum_should_match").asInt() == 1) {
      required.add(Dsl.or(optional));
    } else if (!optional.isEmpty()) {
      return query;
    }
    if (scoring.isEmpty() || required.isEmpty()) {
      return scoring.size() > 1 ? query : Dsl.and(Items.concat(required, scoring));
    }
    ObjectNode both = Dsl.object();
    both.putArray("must").addAll(scoring);
    return Dsl.object().set("bool", both.set("filter", Dsl.and(required)));
  }

  private static List<JsonNode> clauses(JsonNode bool, String kind) {
    JsonNode clauses = bool.path(kind);
    List<JsonNode> all = new ArrayList<>();
    (clauses.isObject() ? List.of(clauses) : clauses).forEach(clause -> all.add(of(clause)));
    return all;
  }

  /**
   * An ignored value, a field without its sub-field, or a clause that only marks such documents.
   */
  private static boolean isGuard(JsonNode query) {
    String field = query.at("/bool/filter/0/exists/field").asText();
    return query.path("term").has("_ignored")
        || query.path("constant_score").path("boost").asInt(1) == 0
        || (query.at("/bool/filter").size() == 1
            && query.at("/bool/must_not/0/exists/field").asText().startsWith(field + "."));
  }
}
