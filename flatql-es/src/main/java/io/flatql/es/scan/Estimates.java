package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Reply;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Counts that guide a plan. They are taken outside the point in time, and remembered briefly. */
final class Estimates {
  private static final String ROWS = "rows";
  private static final int CARDINALITY_PRECISION = 500;

  private final Searches searches;
  private final Hints hints;

  Estimates(Searches searches) {
    this.searches = searches;
    this.hints = Hints.of(searches.table());
  }

  LongSupplier rows(JsonNode query) {
    return ask(ROWS, query, Searches.countBody(query), "/hits/total/value");
  }

  LongSupplier distinct(JsonNode query, String field) {
    ObjectNode body = Searches.countBody(query).put("track_total_hits", false);
    body.putObject("aggs")
        .putObject("values")
        .putObject("cardinality")
        .put("field", field)
        .put("precision_threshold", CARDINALITY_PRECISION);
    return ask("values of " + field, query, body, "/aggregations/values/value");
  }

  /** The count, if it is known without asking. */
  Optional<Long> knownRows(JsonNode query) {
    return hints.get(searches.table(), ROWS, query).map(JsonNode::asLong);
  }

  void learnRows(JsonNode query, long rows) {
    hints.put(searches.table(), ROWS, query, LongNode.valueOf(rows));
  }

  private LongSupplier ask(String kind, JsonNode query, ObjectNode body, String answer) {
    Optional<JsonNode> known = hints.get(searches.table(), kind, query);
    if (known.isPresent()) {
      return known.get()::asLong;
    }
    CompletableFuture<Reply> pending =
        searches.send("count of " + kind, searches.live(body).withPurpose(RequestPurpose.COUNT));
    return () -> {
      JsonNode count = searches.awaitTree(pending).at(answer);
      hints.put(searches.table(), kind, query, count);
      return count.asLong();
    };
  }
}
