package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.client.SearchReplies;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.pushdown.Dsl;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sends the searches of a check, and refuses a reply that some shard did not contribute to. */
record CheckSearches(String table, int indexCount, Requests requests, ClusterProfile profile) {
  /** Searches some indices through the table's name: a role may grant an alias and not them. */
  CompletableFuture<Reply> send(List<CheckedIndex> indices, ObjectNode body) {
    ObjectNode narrowed = Dsl.object();
    narrowed.withObject("/bool").set("must", body.get("query"));
    narrowed.withObject("/bool").set("filter", CheckedIndex.query(indices, indexCount));
    body.set("query", narrowed);
    return requests.send(
        Request.to(Api.SEARCH, table)
            .withParameter("allow_partial_search_results", false)
            .withParameter("pre_filter_shard_size", 1)
            .withPurpose(RequestPurpose.SAMPLE)
            .withBody(body));
  }

  /** Waits for a reply, and returns the buckets of its aggregation {@code groups}. */
  JsonNode buckets(CompletableFuture<Reply> reply) {
    return SearchReplies.requireWhole(requests.await(reply).tree(), table)
        .at("/aggregations/groups/buckets");
  }

  /** An aggregation with a bucket for each of so many indices. */
  static ObjectNode byIndex(int indices) {
    ObjectNode grouping = Dsl.object();
    // With ordinals, the node would turn this into filters, which ignore terminate_after.
    grouping
        .putObject("terms")
        .put("field", "_index")
        .put("size", indices)
        .put("execution_hint", "map")
        .put("collect_mode", "depth_first");
    return grouping;
  }

  /** An aggregation whose first bucket has all the documents. */
  static ObjectNode together() {
    ObjectNode grouping = Dsl.object();
    // Without the other bucket, the node may run the filter by itself, and ignore terminate_after.
    grouping.putObject("filters").put("other_bucket", true).putArray("filters").add(Dsl.ALL);
    return grouping;
  }
}
