package io.flatql.benchmarks.data;

import java.util.Set;

/**
 * Which shop to generate. Equal options give equal data.
 *
 * @param orders the number of orders, from which the sizes of the other tables follow
 * @param shards of the orders and the customers
 */
public record ShopOptions(int orders, int shards, long seed, Set<Variant> variants) {
  /** A million orders of 100,000 customers, with keyword keys and explicit mappings. */
  public static final ShopOptions DEFAULT = new ShopOptions(1_000_000, 2, 1, Set.of());

  /** A departure from the default data. */
  public enum Variant {
    /** Keys are {@code long} fields. */
    NUMERIC_KEYS,
    /** A tenth of the orders belong to a ten-thousandth of the customers; likewise for products. */
    SKEWED_KEYS,
    /** Elasticsearch infers the mappings: text with keyword sub-fields, longs and floats. */
    DYNAMIC_MAPPINGS
  }

  public ShopOptions {
    if (orders < 1 || shards < 1) {
      throw new IllegalArgumentException("A shop needs at least one order and one shard");
    }
    variants = Set.copyOf(variants);
  }

  public ShopOptions withOrders(int count) {
    return new ShopOptions(count, shards, seed, variants);
  }

  public ShopOptions withShards(int count) {
    return new ShopOptions(orders, count, seed, variants);
  }

  public ShopOptions withVariants(Variant... chosen) {
    return new ShopOptions(orders, shards, seed, Set.of(chosen));
  }

  public boolean has(Variant variant) {
    return variants.contains(variant);
  }

  public int customers() {
    return Math.max(1, orders / 10);
  }

  public int products() {
    return Math.max(1, orders / 100);
  }

  /** The same text for equal options, in any JVM. */
  @Override
  public String toString() {
    return "%d orders, %d shards, seed %d, variants %s"
        .formatted(orders, shards, seed, variants.stream().sorted().toList());
  }
}
