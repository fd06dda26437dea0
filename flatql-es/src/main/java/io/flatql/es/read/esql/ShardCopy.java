package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One copy of a shard, to which the cluster may route a search.
 *
 * @param allocation tells the copy from an earlier one on the same node
 */
record ShardCopy(
    String index, int number, String node, String allocation, boolean isPrimary, String state) {

  /** Asks where the shards of some indices are. */
  static Request request(String target) {
    return Request.to(Api.SEARCH_SHARDS, target)
        .withParameter("filter_path", "shards")
        .withPurpose(RequestPurpose.GUARD);
  }

  static Set<ShardCopy> allOf(Set<String> indices, JsonNode reply) {
    Set<ShardCopy> copies = new HashSet<>();
    for (JsonNode shard : reply.path("shards")) {
      for (JsonNode copy : shard) {
        copies.add(
            new ShardCopy(
                copy.path("index").asText(),
                copy.path("shard").asInt(),
                copy.path("node").asText(),
                copy.at("/allocation_id/id").asText(),
                copy.path("primary").asBoolean(),
                copy.path("state").asText()));
      }
    }
    copies.removeIf(copy -> !indices.contains(copy.index));
    return copies;
  }

  /** Whether it is neither being built nor moved. */
  boolean isSettled() {
    return state.equals("STARTED");
  }

  /** The shard, as an explained hit names it. */
  String shard() {
    return "[" + index + "][" + number + "]";
  }

  /** Not {@code _only_nodes}, which fails if another index of the table has no copy there. */
  String preference() {
    return "_shards:" + number + "|_prefer_nodes:" + node;
  }

  JsonNode inItsIndex() {
    return Dsl.inIndices(List.of(index), 1);
  }
}
