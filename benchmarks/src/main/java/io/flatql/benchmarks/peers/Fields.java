package io.flatql.benchmarks.peers;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.ShopOptions;

/** The names by which the peers reach the exact values of the shop's fields. */
record Fields(ShopOptions options) {
  String text(String name) {
    return options.has(ShopOptions.Variant.DYNAMIC_MAPPINGS) ? name + ".keyword" : name;
  }

  String key(String name) {
    return options.has(ShopOptions.Variant.NUMERIC_KEYS) ? name : text(name);
  }

  /** A range over the keys of all orders, as JSON and ES|QL write a value. */
  String anyOrderKey() {
    String number = "{0.." + (options.orders() - 1) + "}";
    return options.has(ShopOptions.Variant.NUMERIC_KEYS) ? number : "\"K" + number + "\"";
  }

  /** The ES|QL commands that join a dimension. */
  String lookUp(String table, String key) {
    String exact = key(key).equals(key) ? "" : " | EVAL " + key + " = " + key(key);
    return exact + " | LOOKUP JOIN " + table + DataLoader.LOOKUP_SUFFIX + " ON " + key;
  }
}
