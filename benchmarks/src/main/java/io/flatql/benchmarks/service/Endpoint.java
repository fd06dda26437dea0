package io.flatql.benchmarks.service;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.FlatQL;
import io.flatql.QueryResult;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a service does for one call, as a statement and as the searches that it would send. */
enum Endpoint {
  LOOKUP("lookup", "SELECT note FROM service_orders WHERE id = ?") {
    @Override
    List<String> byHand(ElasticsearchClient client, int key) throws IOException {
      return orders(client, "id", key).stream().map(order -> order.path("note").asText()).toList();
    }
  },

  JOIN(
      "two-table join",
      """
      SELECT o.note || c.name FROM service_orders o JOIN service_customers c ON c.id = o.customer
      WHERE o.id = ?""") {
    @Override
    List<String> byHand(ElasticsearchClient client, int key) throws IOException {
      List<JsonNode> orders = orders(client, "id", key);
      Map<JsonNode, String> customers = names(client, "customer", orders);
      return orders.stream()
          .map(order -> order.path("note").asText() + customers.get(order.path("customer")))
          .toList();
    }
  },

  PAGE(
      "page of a three-table join",
      """
      SELECT o.note || c.name || p.name FROM service_orders o
      JOIN service_customers c ON c.id = o.customer JOIN service_products p ON p.id = o.product
      WHERE o.shop = ? ORDER BY o.id LIMIT 20""") {
    @Override
    List<String> byHand(ElasticsearchClient client, int key) throws IOException {
      List<JsonNode> orders = orders(client, "shop", key);
      Map<JsonNode, String> customers = names(client, "customer", orders);
      Map<JsonNode, String> products = names(client, "product", orders);
      return orders.stream()
          .map(
              order ->
                  order.path("note").asText()
                      + customers.get(order.path("customer"))
                      + products.get(order.path("product")))
          .toList();
    }
  };

  /** Every key below this is the id of an order and of a shop. */
  static final int KEYS = 2_000;

  private static final int PAGE_ROWS = 20;

  private final String title;
  private final String sql;

  Endpoint(String title, String sql) {
    this.title = title;
    this.sql = sql;
  }

  abstract List<String> byHand(ElasticsearchClient client, int key) throws IOException;

  List<String> byStatement(FlatQL flatql, int key) {
    return run(flatql, key).rows(String.class);
  }

  QueryResult run(FlatQL flatql, int key) {
    return flatql.query(sql, key);
  }

  String title() {
    return title;
  }

  private static List<JsonNode> orders(ElasticsearchClient client, String field, int key)
      throws IOException {
    return search(
        client,
        new SearchRequest.Builder()
            .index("service_orders")
            .query(query -> query.term(term -> term.field(field).value(key)))
            .sort(sort -> sort.field(by -> by.field("id"))));
  }

  /** The names of the customers or products of some orders, by their ids. */
  private static Map<JsonNode, String> names(
      ElasticsearchClient client, String kind, List<JsonNode> orders) throws IOException {
    List<FieldValue> ids =
        orders.stream().map(order -> FieldValue.of(order.path(kind).asLong())).toList();
    Query wanted =
        Query.of(query -> query.terms(terms -> terms.field("id").terms(list -> list.value(ids))));
    Map<JsonNode, String> names = new HashMap<>();
    search(client, new SearchRequest.Builder().index("service_" + kind + "s").query(wanted))
        .forEach(found -> names.put(found.path("id"), found.path("name").asText()));
    return names;
  }

  private static List<JsonNode> search(ElasticsearchClient client, SearchRequest.Builder search)
      throws IOException {
    SearchRequest request =
        search.size(PAGE_ROWS).trackTotalHits(total -> total.enabled(false)).build();
    return client.search(request, JsonNode.class).hits().hits().stream().map(Hit::source).toList();
  }
}
