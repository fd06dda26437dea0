package io.flatql.benchmarks.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.benchmarks.data.ShopOptions.Variant;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.data.GeneratedTable;
import io.flatql.testkit.data.Tpch;
import java.util.List;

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

  private static ObjectNode definition(GeneratedTable table, int shards, ShopOptions options) {
    ObjectNode definition = table.definition(shards);
    return options.has(Variant.DYNAMIC_MAPPINGS) ? definition.without("mappings") : definition;
  }

  private void load(GeneratedTable table, ObjectNode definition, String options) {
    loadOnce(table.name(), options, () -> table.loadInto(cluster, definition));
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
