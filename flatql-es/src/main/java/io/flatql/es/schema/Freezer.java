package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.es.client.Api;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;

/** Opens the points in time that a statement's splits share. */
record Freezer(Requests requests, Duration keepAlive) {
  private static final int MOST_ATTEMPTS = 5;

  /**
   * A point in time and the schema that it has: one that was the same before and after it opened.
   *
   * @param indexFilter rules out the indices that no scan can want
   */
  FrozenTable freeze(NamedTable table, JsonNode indexFilter) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      String id = open(table.schema().target(), indexFilter);
      if (!table.reload()) {
        return FrozenTable.of(table, id);
      }
      requests.closePointInTime(id);
    }
    throw new QueryException(
        ErrorCode.SCHEMA_CHANGED,
        "The indices or the mappings of " + table.name() + " keep changing; try again");
  }

  private String open(String target, JsonNode indexFilter) {
    Request request =
        Request.to(Api.OPEN_POINT_IN_TIME, target)
            .withParameter("keep_alive", FrozenTables.text(keepAlive));
    if (!indexFilter.equals(Dsl.ALL)) {
      request =
          request.withBody(JsonNodeFactory.instance.objectNode().set("index_filter", indexFilter));
    }
    return requests.fetch(request).tree().path("id").asText();
  }
}
