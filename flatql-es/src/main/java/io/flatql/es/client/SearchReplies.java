package io.flatql.es.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.planner.error.ErrorCode;
import java.util.Set;

/** Tells a whole reply to a search from a partial one, which also comes with the status 200. */
public final class SearchReplies {
  private static final int SERVER_ERROR = 500;

  private SearchReplies() {}

  /**
   * Returns the reply.
   *
   * @throws ClusterException if a shard failed, timed out or did not answer
   */
  public static JsonNode requireWhole(JsonNode reply, String table) {
    JsonNode shards = reply.path("_shards");
    if (!shards.path("failures").isEmpty()) {
      JsonNode failure = shards.path("failures").path(0);
      throw ClusterException.of(
          SERVER_ERROR, failure.path("reason"), failure.path("index").asText(table));
    }
    boolean isTimedOut = reply.path("timed_out").asBoolean();
    if (isTimedOut
        || !shards.has("total")
        || shards.path("successful").asInt() < shards.path("total").asInt()) {
      String cause = isTimedOut ? "timed out in the cluster" : "was not answered by every shard";
      throw new ClusterException(
          ErrorCode.CLUSTER_ERROR,
          "A search of " + table + " " + cause,
          new ClusterException.Details(SERVER_ERROR, Set.of(), table),
          ClusterException.Remedy.NONE,
          null);
    }
    return reply;
  }
}
