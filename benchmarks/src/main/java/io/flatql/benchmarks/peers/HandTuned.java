package io.flatql.benchmarks.peers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.benchmarks.measure.Literals;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The requests that an expert who knows the data would write. They check nothing that FlatQL
 * checks.
 */
final class HandTuned {
  static final String NAME = "by hand";

  private static final int MOST_HITS = 10_000;

  private final TestCluster cluster;
  private final Fields fields;

  private HandTuned(TestCluster cluster, Fields fields) {
    this.cluster = cluster;
    this.fields = fields;
  }

  static Contender contender(TestCluster cluster, Fields fields) {
    HandTuned tuned = new HandTuned(cluster, fields);
    Map<String, Job> runs =
        Map.of(
            Workload.POINT_LOOKUP, tuned::pointLookup,
            Workload.SELECTIVE_JOIN, tuned::selectiveJoin,
            Workload.TOP_OF_JOIN, run -> tuned.topOfJoin(),
            Workload.FEW_GROUPS, run -> tuned.fewGroups(),
            Workload.JOIN_THEN_GROUP, run -> tuned.joinThenGroup());
    return new Contender(NAME, workload -> Optional.ofNullable(runs.get(workload.name())));
  }

  private Digest pointLookup(int run) {
    String query =
        "{\"term\":{\"%s\":%s}}"
            .formatted(fields.key("order_id"), Literals.fill(fields.anyOrderKey(), run));
    Digest digest = new Digest();
    search("orders", query, 10, "", fields.key("customer_id"), fields.text("status"), "amount")
        .forEach(row -> row.forEach(digest::add));
    return digest;
  }

  private Digest selectiveJoin(int run) {
    Map<JsonNode, JsonNode> names =
        names(
            "{\"terms\":{\"%s\":[%s]}}"
                .formatted(fields.text("city"), Literals.fill(Workload.CITIES, run)));
    return join(orders(byCustomer(names.keySet()), MOST_HITS, ""), names);
  }

  private Digest topOfJoin() {
    List<List<JsonNode>> orders =
        orders(
            "{\"match_all\":{}}",
            100,
            ",\"sort\":[{\"amount\":\"desc\"},\"%s\"]".formatted(fields.key("order_id")));
    return join(orders, names(byCustomer(orders.stream().map(order -> order.get(0)).toList())));
  }

  private Digest fewGroups() {
    String body =
        """
        {"size":0,"track_total_hits":false,
         "aggs":{"groups":{"terms":{"field":"%s"},"aggs":{"total":{"sum":{"field":"amount"}}}}}}"""
            .formatted(fields.text("status"));
    Digest digest = new Digest();
    for (JsonNode group :
        cluster.request("POST", "/orders/_search", body).at("/aggregations/groups/buckets")) {
      Stream.of("/key", "/doc_count", "/total/value").map(group::at).forEach(digest::add);
    }
    return digest;
  }

  private Digest joinThenGroup() {
    return Contender.digest(
        cluster,
        "FROM orders | STATS n = COUNT(*), total = SUM(amount) BY customer_id = "
            + fields.key("customer_id")
            + " | LOOKUP JOIN customers_lookup ON customer_id | STATS SUM(n), SUM(total) BY country | LIMIT 1000");
  }

  private String byCustomer(Collection<JsonNode> keys) {
    return "{\"terms\":{\"%s\":%s}}"
        .formatted(fields.key("customer_id"), JsonNodeFactory.instance.arrayNode().addAll(keys));
  }

  private Map<JsonNode, JsonNode> names(String query) {
    return search("customers", query, MOST_HITS, "", fields.key("customer_id"), fields.text("name"))
        .stream()
        .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
  }

  private List<List<JsonNode>> orders(String query, int size, String sort) {
    return search(
        "orders", query, size, sort, fields.key("customer_id"), fields.key("order_id"), "amount");
  }

  private static Digest join(List<List<JsonNode>> orders, Map<JsonNode, JsonNode> names) {
    Digest digest = new Digest();
    for (List<JsonNode> order : orders) {
      digest.add(order.get(1));
      digest.add(order.get(2));
      digest.add(names.get(order.get(0)));
    }
    return digest;
  }

  private List<List<JsonNode>> search(
      String index, String query, int size, String sort, String... columns) {
    String body =
        """
        {"query":{"constant_score":{"filter":%s}},"size":%d%s,"track_total_hits":false,
         "stored_fields":"_none_","docvalue_fields":["%s"]}"""
            .formatted(query, size, sort, String.join("\",\"", columns));
    List<List<JsonNode>> rows = new ArrayList<>();
    for (JsonNode hit : cluster.request("POST", "/" + index + "/_search", body).at("/hits/hits")) {
      rows.add(Stream.of(columns).map(column -> hit.path("fields").path(column).path(0)).toList());
    }
    return rows;
  }
}
