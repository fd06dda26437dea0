package io.flatql.benchmarks.search;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.testkit.TestCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The products, sellers and reviews of a marketplace. */
record Catalogue(int products) {
  private static final List<String> LOOKS =
      List.of("brass", "oak", "red", "folding", "antique", "compact", "woven");
  private static final List<String> THINGS =
      List.of("lamp", "desk", "chair", "mirror", "shelf", "carpet", "clock", "vase");
  private static final int PRODUCTS_PER_SELLER = 20;
  private static final int REVIEWS_PER_PRODUCT = 2;

  String index(String table) {
    return "catalogue" + products + "_" + table;
  }

  /** Loads what an earlier run has not. */
  void load(TestCluster cluster) {
    Random random = new Random(1);
    load(
        cluster,
        "products",
        2,
        """
        "id": {"type": "integer"}, "title": {"type": "text"}, "body": {"type": "text"}, "price": {"type": "integer"},
        "brand": {"type": "keyword"}, "category": {"type": "keyword"}, "tags": {"type": "keyword"},
        "in_stock": {"type": "boolean"}, "seller_id": {"type": "integer"}, "place": {"type": "geo_point"},
        "embedding": {"type": "dense_vector", "dims": 2, "similarity": "l2_norm", "index_options": {"type": "flat"}}""",
        products,
        id -> withEmbedding(product(id, random), random));
    load(
        cluster,
        "sellers",
        1,
        """
        "id": {"type": "integer"}, "name": {"type": "keyword"}""",
        products / PRODUCTS_PER_SELLER,
        id -> Map.of("id", id, "name", "Seller number " + id));
    load(
        cluster,
        "reviews",
        1,
        """
        "product_id": {"type": "integer"}, "stars": {"type": "integer"}""",
        products * REVIEWS_PER_PRODUCT,
        id -> Map.of("product_id", random.nextInt(products), "stars", 1 + random.nextInt(5)));
  }

  private Map<String, Object> product(int id, Random random) {
    return Map.of(
        "id",
        id,
        "title",
        pick(LOOKS, random) + " " + pick(THINGS, random) + " model " + id,
        "body",
        "Goes well with any " + pick(LOOKS, random) + " " + pick(THINGS, random),
        "price",
        random.nextInt(500),
        "brand",
        "brand-" + random.nextInt(20),
        "category",
        "category-" + random.nextInt(12),
        "tags",
        List.of("style-" + random.nextInt(8), "room-" + random.nextInt(6)),
        "in_stock",
        random.nextBoolean(),
        "seller_id",
        random.nextInt(products / PRODUCTS_PER_SELLER),
        "place",
        (47_000 + random.nextInt(3_000)) / 1e3 + "," + (10_000 + random.nextInt(4_000)) / 1e3);
  }

  private static Map<String, Object> withEmbedding(Map<String, Object> product, Random random) {
    Map<String, Object> whole = new HashMap<>(product);
    whole.put("embedding", List.of(random.nextFloat(), random.nextFloat()));
    return whole;
  }

  private void load(
      TestCluster cluster,
      String table,
      int shards,
      String fields,
      int rows,
      IntFunction<Map<String, Object>> document) {
    String definition =
        """
        {"settings": {"number_of_shards": %d, "number_of_replicas": 0, "requests.cache.enable": false},
         "mappings": {"properties": {%s}}}"""
            .formatted(shards, fields);
    new DataLoader(cluster)
        .loadOnce(
            index(table),
            "fields " + fields.hashCode(),
            () -> {
              cluster.createIndex(index(table), definition);
              cluster.load(index(table), IntStream.range(0, rows).mapToObj(document).toList());
            });
  }

  private static String pick(List<String> words, Random random) {
    return words.get(random.nextInt(words.size()));
  }
}
