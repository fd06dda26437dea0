package io.flatql.benchmarks.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.benchmarks.data.ShopOptions.Variant;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.data.GeneratedTable;
import io.flatql.testkit.data.Tpch;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Loads the benchmarks' indices, skipping any that an earlier run loaded with the same options. */
public final class DataLoader {
  /** Ends the name of the copy of a dimension that ES|QL can join to. */
  public static final String LOOKUP_SUFFIX = "_lookup";

  /** Begins the name of each TPC-H index, as the shop has orders too. */
  public static final String TPCH_PREFIX = "tpch_";

  private static final String MARK = "loaded_with";

  private final TestCluster cluster;

  public DataLoader(TestCluster cluster) {
    this.cluster = cluster;
  }

  /** Loads orders, customers, products and rates, and lookup copies of customers and products. */
  public Shop loadShop(ShopOptions options) {
    Shop shop = loadOrdersAndCustomers(options);
    for (GeneratedTable table : List.of(shop.products(), shop.rates())) {
      load(table, definition(table, 1, options), options.toString());
    }
    for (GeneratedTable table : List.of(shop.customers(), shop.products())) {
      // ES|QL cannot join on the text that a dynamic mapping would make of a key.
      ObjectNode definition = table.definition(1);
      definition.withObjectProperty("settings").put("mode", "lookup");
      load(table.named(table.name() + LOOKUP_SUFFIX), definition, options.toString());
    }
    return shop;
  }

  public Shop loadOrdersAndCustomers(ShopOptions options) {
    Shop shop = new Shop(options);
    for (GeneratedTable table : List.of(shop.orders(), shop.customers())) {
      load(table, definition(table, options.shards(), options), options.toString());
    }
    return shop;
  }

  public void loadTpch(double scale, int shards) {
    for (GeneratedTable table : Tpch.tables(scale)) {
      String options = "scale " + scale + ", " + shards + " shards";
      load(table.named(TPCH_PREFIX + table.name()), table.definition(shards), options);
    }
  }

  /**
   * Loads a month of events into one index or into one a day. Either way the pattern {@code name-*}
   * finds them, and whatever else it found before is deleted.
   */
  public void loadMonth(String name, Month month, boolean isDaily, int shards) {
    IntFunction<String> index =
        day -> name + (isDaily ? "-2026.09.%02d".formatted(day + 1) : "-all");
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    definition.putObject("mappings").set("properties", month.fields());
    definition
        .putObject("settings")
        .put("number_of_shards", shards)
        .put("number_of_replicas", 0)
        .put("translog.durability", "async")
        .put("refresh_interval", -1);
    loadOnce(
        index.apply(0),
        month + ", " + shards + " shards",
        () -> {
          String pattern = "/" + name + "-*";
          cluster
              .request("GET", pattern + "/_alias")
              .fieldNames()
              .forEachRemaining(cluster::deleteIndex);
          IntStream.range(0, Month.DAYS)
              .mapToObj(index)
              .distinct()
              .forEach(each -> cluster.createIndex(each, uncached(definition).toString()));
          IntStream.range(0, Month.DAYS)
              .parallel()
              .forEach(day -> cluster.load(index.apply(day), documents(month, day)));
          cluster.request("PUT", pattern + "/_settings", "{\"refresh_interval\":null}");
          // Without a number of segments, this only waits for the merges that are due.
          cluster.request("POST", pattern + "/_forcemerge");
          cluster.request("POST", pattern + "/_refresh");
        });
  }

  /**
   * Clones the indices of a month several times, which takes seconds, and gives the name of the
   * clones. Each document is then there that many times.
   */
  public String clone(String name, int copies) {
    String clones = name + "_x" + copies;
    cluster
        .request("GET", "/" + clones + "-*/_alias")
        .fieldNames()
        .forEachRemaining(cluster::deleteIndex);
    String block = "{\"blocks.write\": %s}";
    cluster.request("PUT", "/" + name + "-*/_settings", block.formatted(true));
    for (Map.Entry<String, JsonNode> index :
        cluster.request("GET", "/" + name + "-*/_alias").properties()) {
      for (int copy = 0; copy < copies; copy++) {
        String target = clones + index.getKey().substring(name.length()) + "-" + copy;
        cluster.request(
            "POST",
            "/" + index.getKey() + "/_clone/" + target,
            "{\"settings\": {\"number_of_replicas\": 0}}");
      }
    }
    cluster.request("PUT", "/" + name + "-*/_settings", block.formatted("null"));
    cluster.request("GET", "/_cluster/health/" + clones + "-*?wait_for_status=green");
    return clones;
  }

  private static Iterable<String> documents(Month month, int day) {
    return () -> month.day(day).map(JsonNode::toString).iterator();
  }

  /** Turns off the node's caches of replies and of filters, which would flatter a repeated run. */
  private static ObjectNode uncached(ObjectNode definition) {
    definition
        .withObjectProperty("settings")
        .put("requests.cache.enable", false)
        .put("queries.cache.enabled", false);
    return definition;
  }

  private static ObjectNode definition(GeneratedTable table, int shards, ShopOptions options) {
    ObjectNode definition = table.definition(shards);
    return options.has(Variant.DYNAMIC_MAPPINGS) ? definition.without("mappings") : definition;
  }

  private void load(GeneratedTable table, ObjectNode definition, String options) {
    loadOnce(
        table.name(), options + ", uncached", () -> table.loadInto(cluster, uncached(definition)));
  }

  /**
   * Fills an index unless it bears the mark, which is set last, so that a broken load is redone.
   */
  public void loadOnce(String index, String mark, Runnable load) {
    String mapping = "/" + index + "/_mapping";
    JsonNode found = cluster.request("GET", mapping + "?ignore_unavailable=true").findPath(MARK);
    if (!found.asText().equals(mark)) {
      load.run();
      ObjectNode meta = JsonNodeFactory.instance.objectNode();
      meta.putObject("_meta").put(MARK, mark);
      cluster.request("PUT", mapping, meta.toString());
    }
  }
}
