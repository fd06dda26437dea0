package io.flatql.benchmarks.search;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The same endpoint by hand: one search with aggregations, and then both lookups in one request.
 */
record RequestEndpoint(TestCluster cluster, Catalogue catalogue) {
  static final double LAT = 48.137;
  static final double LON = 11.575;
  private static final double EARTH_RADIUS_KM = 6_371.0087714;

  private static final String SEARCH =
      """
      {"from": %d, "size": %d, "track_total_hits": true, "sort": ["_score", "_seq_no"],
       "_source": ["id", "place", "brand", "category", "tags", "price", "in_stock", "seller_id"],
       "query": {"bool": {
         "must": {"multi_match": {"query": "%s", "fields": ["title^3", "body"], "fuzziness": "auto"}},
         "filter": {"geo_distance": {"distance": "100km", "place": "%s,%s"}}}},
       "highlight": {"encoder": "html", "fields": {"title": {}}},
       "aggs": {
         "brand": {"terms": {"field": "brand", "size": 100}}, "category": {"terms": {"field": "category", "size": 100}},
         "tags": {"terms": {"field": "tags", "size": 100}}, "in_stock": {"terms": {"field": "in_stock"}},
         "band": {"histogram": {"field": "price", "interval": 100, "min_doc_count": 1}}}}""";
  private static final String LOOKUPS =
      """
      {"index": "%s"}
      {"size": %d, "track_total_hits": false, "query": {"terms": {"id": %s}}}
      {"index": "%s"}
      {"size": 0, "track_total_hits": false, "query": {"terms": {"product_id": %s}}, "aggs": {"of": {"terms": \
      {"field": "product_id", "size": %2$d}, "aggs": {"stars": {"avg": {"field": "stars"}}}}}}
      """;
  private static final String HYBRID =
      """
      {}
      {"size": 50, "track_total_hits": false, "stored_fields": "_none_", "docvalue_fields": ["id"], \
      "sort": ["_score", "_seq_no"], "query": {"multi_match": {"query": "%s", "fields": ["title^3", "body"]}}}
      {}
      {"size": 50, "track_total_hits": false, "stored_fields": "_none_", "docvalue_fields": ["id"], \
      "knn": {"field": "embedding", "query_vector": [0.5, 0.25], "k": 50}}
      """;

  Served serveHybrid(String text) {
    JsonNode replies =
        cluster.request(
            "POST",
            "/"
                + catalogue.index("products")
                + "/_msearch?filter_path=responses.hits.hits._score,responses.hits.hits.fields",
            HYBRID.formatted(text));
    Map<Integer, Double> fused = new HashMap<>();
    for (JsonNode reply : replies.path("responses")) {
      Map<Integer, Double> scores = new HashMap<>();
      reply
          .at("/hits/hits")
          .forEach(
              hit -> scores.put(hit.at("/fields/id/0").asInt(), hit.path("_score").asDouble()));
      List<Integer> ranked = bestFirst(scores);
      for (int i = 0; i < ranked.size(); i++) {
        fused.merge(ranked.get(i), 1.0 / (61 + i), Double::sum);
      }
    }
    List<String> best = bestFirst(fused).stream().limit(10).map(String::valueOf).toList();
    return new Served(best, replies.toString().length(), 1, 1);
  }

  private static List<Integer> bestFirst(Map<Integer, Double> scores) {
    return scores.entrySet().stream()
        .sorted(
            Map.Entry.<Integer, Double>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .toList();
  }

  Served serve(String text, int number, int size) {
    JsonNode found =
        cluster.request(
            "POST",
            "/"
                + catalogue.index("products")
                + "/_search?filter_path=hits.total.value,hits.hits._source,hits.hits.highlight,aggregations.*.buckets",
            SEARCH.formatted((number - 1) * size, size, text, LAT, LON));
    JsonNode hits = found.at("/hits/hits");
    JsonNode lookups =
        cluster.request(
            "POST",
            "/_msearch?filter_path=responses.hits.hits._source,responses.aggregations.of.buckets.key,responses.aggregations.of.buckets.stars",
            LOOKUPS.formatted(
                catalogue.index("sellers"),
                size,
                hits.findValues("seller_id"),
                catalogue.index("reviews"),
                hits.findValues("id")));

    Map<JsonNode, String> sellers = new HashMap<>();
    lookups
        .findValues("_source")
        .forEach(seller -> sellers.put(seller.get("id"), seller.path("name").asText()));
    Map<JsonNode, Double> stars = new HashMap<>();
    lookups
        .findPath("buckets")
        .forEach(bucket -> stars.put(bucket.get("key"), bucket.at("/stars/value").asDouble()));
    List<String> lines = new ArrayList<>();
    for (JsonNode hit : hits) {
      JsonNode product = hit.path("_source");
      lines.add(
          "%s %s %s %s %s"
              .formatted(
                  product.get("id"),
                  hit.at("/highlight/title").valueStream().map(JsonNode::asText).toList(),
                  kilometres(product.path("place").asText().split(",", -1)),
                  sellers.get(product.get("seller_id")),
                  stars.get(product.get("id"))));
    }
    lines.add("total " + found.at("/hits/total/value"));
    lines.addAll(counts(found.path("aggregations")));
    return new Served(lines, (long) found.toString().length() + lookups.toString().length(), 2, 2);
  }

  private static Set<String> counts(JsonNode facets) {
    Set<String> counts = new TreeSet<>();
    facets.forEachEntry(
        (name, facet) -> {
          for (JsonNode bucket : facet.path("buckets")) {
            JsonNode key =
                bucket.has("key_as_string") ? bucket.get("key_as_string") : bucket.get("key");
            counts.add(
                name
                    + " "
                    + (key.isNumber() ? Long.toString(key.asLong()) : key.asText())
                    + " "
                    + bucket.get("doc_count"));
          }
        });
    return counts;
  }

  /** By the spherical law of cosines. */
  private static long kilometres(String[] point) {
    double lat = Math.toRadians(Double.parseDouble(point[0]));
    double east = Math.toRadians(Double.parseDouble(point[1]) - LON);
    double origin = Math.toRadians(LAT);
    return Math.round(
        EARTH_RADIUS_KM
            * Math.acos(
                Math.sin(origin) * Math.sin(lat)
                    + Math.cos(origin) * Math.cos(lat) * Math.cos(east)));
  }
}
