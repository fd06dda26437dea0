package io.flatql.es.schema;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The tables of a statement as they were at one time. It outlives the session that made it, and
 * whoever holds it closes it.
 *
 * @param byName by the names that the statement gives them
 */
public record FrozenTables(
    Map<String, FrozenTable> byName, ColumnDeclarations declarations, Duration keepAlive) {
  /**
   * Starts each keep-alive again.
   *
   * @throws QueryException with {@code SNAPSHOT_EXPIRED}, if a point in time is gone
   */
  public void renew(Requests requests) {
    for (FrozenTable table : tables()) {
      // A search that can match nothing would skip the shards.
      ObjectNode body = JsonNodeFactory.instance.objectNode();
      body.put("size", 1).put("terminate_after", 1).put("_source", false);
      body.putObject("pit").put("id", table.pointInTime()).put("keep_alive", text(keepAlive));
      try {
        requests.fetch(
            Request.to(Api.SEARCH)
                .withPurpose(RequestPurpose.POINT_IN_TIME)
                .withParameter("allow_partial_search_results", false)
                .withBody(body));
      } catch (ClusterException failure) {
        throw isExpiry(failure) ? expired(table.target(), failure) : failure;
      }
    }
  }

  /** Starts to close the points in time. Closing the requests waits for that. */
  public void close(Requests requests) {
    tables().forEach(table -> requests.closePointInTime(table.pointInTime()));
  }

  static String text(Duration keepAlive) {
    return Math.max(1, keepAlive.toMillis()) + "ms";
  }

  static boolean isExpiry(ClusterException failure) {
    return failure.isPointInTimeLost() || failure.hasType("index_not_found_exception");
  }

  static QueryException expired(String target, ClusterException failure) {
    return new QueryException(
        ErrorCode.SNAPSHOT_EXPIRED,
        "The splits' snapshot of %s is gone: it was closed, was idle for longer than its keep-alive,"
                .formatted(target)
            + " or went with a node or an index. Split the statement again",
        failure);
  }

  private List<FrozenTable> tables() {
    return byName.values().stream().distinct().toList();
  }
}
