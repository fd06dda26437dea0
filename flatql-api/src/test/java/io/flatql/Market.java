package io.flatql;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Products with words, points and vectors on three shards, and their sellers and reviews. */
final class Market {
  static final int PRODUCTS = 1_500;
  private static final List<String> COLOURS = List.of("red", "green", "blue", "brass", "black");
  private static final List<String> THINGS = List.of("lamp", "desk", "chair");

  private static boolean isLoaded;

  private Market() {}

  static synchronized TestCluster cluster() {
    TestCluster cluster = TestCluster.shared();
    if (!isLoaded) {
      load(cluster);
      isLoaded = true;
    }
    return cluster;
  }

  /** The ids of the products that a hand-written search finds, in its order. */
  static List<Integer> idsByHand(String body) {
    List<Integer> ids = new ArrayList<>();
    search(body).at("/hits/hits").forEach(hit -> ids.add(hit.at("/_source/id").asInt()));
    return ids;
  }

  static JsonNode search(String body) {
    return cluster().request("POST", "/wares/_search", body.replace('\'', '"'));
  }

  /** What the statement sent, apart from the requests that keep its schema current. */
  static List<SentRequest> reads(Explain explain) {
    Set<SentRequest.Purpose> upkeep =
        Set.of(
            SentRequest.Purpose.SCHEMA,
            SentRequest.Purpose.SCHEMA_CHECK,
            SentRequest.Purpose.SAMPLE);
    return explain.requests().stream()
        .filter(request -> !upkeep.contains(request.purpose()))
        .toList();
  }

  static long rowsFetched(Explain explain) {
    return explain.fetches().stream().mapToLong(Explain.Fetch::rows).sum();
  }

  private static void load(TestCluster cluster) {
    cluster.createIndex(
        "wares",
        """
        {"settings": {"number_of_shards": 3}, "mappings": {"properties": {
          "id": {"type": "integer"}, "title": {"type": "text"}, "body": {"type": "text"},
          "brand": {"type": "keyword"}, "tags": {"type": "keyword"}, "price": {"type": "integer"},
          "seller": {"type": "integer"}, "place": {"type": "geo_point"}, "stops": {"type": "geo_point"},
          "offers": {"type": "nested", "properties": {"label": {"type": "text"}, "note": {"type": "text"}}},
          "vec": {"type": "dense_vector", "dims": 2, "similarity": "l2_norm", "index_options": {"type": "flat"}}}}}""");
    Random random = new Random(1);
    cluster.load(
        "wares", IntStream.range(0, PRODUCTS).mapToObj(id -> product(id, random)).toList());
    cluster.createIndex("vendors", "{}");
    cluster.load(
        "vendors",
        IntStream.range(0, 45)
            .mapToObj(id -> Map.of("id", id, "name", "Seller " + id, "open", id % 3 == 0))
            .toList());
    cluster.createIndex("opinions", "{}");
    cluster.load(
        "opinions",
        IntStream.range(0, 3_000)
            .mapToObj(
                id -> Map.of("product", random.nextInt(PRODUCTS), "stars", 1 + random.nextInt(5)))
            .toList());
  }

  /** A tenth of the points lie on a grid, so that many are equally far or exactly on a bound. */
  private static Map<String, Object> product(int id, Random random) {
    Map<String, Object> product = new HashMap<>();
    product.put("id", id);
    product.put(
        "title",
        COLOURS.get(id % 5) + " " + THINGS.get(id % 3) + " <" + "big ".repeat(id % 4) + ">");
    product.put("body", "goes with a " + THINGS.get(id % 7 % 3));
    product.put("brand", id % 13 == 0 ? null : "brand" + id % 7);
    product.put("tags", List.of("tag" + id % 4, "tag" + id % 6));
    product.put("price", random.nextInt(200));
    product.put("seller", id % 50);
    product.put(
        "offers",
        List.of(
            Map.of("label", COLOURS.get(id % 5), "note", "new"),
            Map.of("label", "plain", "note", COLOURS.get(id % 4))));
    product.put("vec", List.of(random.nextFloat(), random.nextFloat()));
    if (id % 10 == 0) {
      product.put("place", (48 + id % 30 / 10) + "," + (10 + id % 70 / 10));
    } else if (id % 11 != 0) {
      product.put("place", List.of(10 + 6 * random.nextDouble(), 48 + 2 * random.nextDouble()));
    }
    product.put("stops", List.of(List.of(id % 361 - 180, id % 181 - 90), List.of(id % 20, 45)));
    return product;
  }
}
