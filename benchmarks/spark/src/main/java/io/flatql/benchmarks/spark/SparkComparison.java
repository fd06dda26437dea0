package io.flatql.benchmarks.spark;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.Shop;
import io.flatql.benchmarks.data.ShopOptions;
import io.flatql.benchmarks.measure.Runs;
import io.flatql.spark.local.LocalSpark;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Times a selective join and full reads in one Spark, through both connectors. */
public final class SparkComparison {
  private static final int RUNS = 5;

  /** As long for both, since a number of runs would leave the quicker one uncompiled. */
  private static final Duration WARM_UP = Duration.ofSeconds(25);

  private static final String LARGEST_PAGE = "10000";

  /** Reads every cell, and shows whether the connectors agree. */
  private static final String DIGEST = "SELECT count(*), bit_xor(xxhash64(*)) FROM ";

  /** Each is valid both in FlatQL and in Spark's SQL. */
  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "selective join",
              "SELECT o.order_id, o.amount, c.name FROM orders o JOIN customers c"
                  + " ON c.customer_id = o.customer_id WHERE c.city = '%s'"
                      .formatted(Shop.city(7))),
          new Workload(
              "full read, 4 columns",
              "SELECT order_id, customer_id, amount, ordered_at FROM orders"),
          new Workload(
              "full read, 10 columns",
              "SELECT order_id, customer_id, product_id, status, channel, currency, quantity,"
                  + " amount, ordered_at, note FROM orders"));

  private record Workload(String name, String sql) {}

  private SparkComparison() {}

  /** Takes the number of orders, a folder for Spark's files, and the connectors' jars. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int orders = Integer.parseInt(arguments[0]);
    Path folder = Files.createTempDirectory(Path.of(arguments[1]), "spark");
    try (TestCluster cluster = TestCluster.shared();
        RootProxy proxy = new RootProxy(cluster);
        LocalSpark spark =
            new LocalSpark(folder, Stream.of(arguments).skip(2).map(Path::of).toList())) {
      new DataLoader(cluster).loadOrdersAndCustomers(ShopOptions.DEFAULT.withOrders(orders));
      for (String index : List.of("orders", "customers")) {
        spark.load(
            index,
            "org.elasticsearch.spark.sql",
            Map.of(
                "es.nodes", proxy.address(), "es.resource", index, "es.scroll.size", LARGEST_PAGE));
      }
      System.out.printf(
          "| %,d orders, median ms | FlatQL | elasticsearch-hadoop | Ratio |%n|---|---|---|---|%n",
          orders);
      for (Workload workload : WORKLOADS) {
        spark.load(
            "ours", "flatql", Map.of("url", cluster.url().toString(), "query", workload.sql()));
        compare(spark, workload);
      }
    }
  }

  private static void compare(LocalSpark spark, Workload workload) {
    List<String> answer = spark.collect(DIGEST + "ours");
    double ours = medianMillis(spark, DIGEST + "ours", answer);
    double theirs = medianMillis(spark, DIGEST + "(" + workload.sql() + ")", answer);
    System.out.printf(
        "| %s | %,.0f | %,.0f | %.1fx |%n", workload.name(), ours, theirs, theirs / ours);
  }

  private static double medianMillis(LocalSpark spark, String sql, List<String> answer) {
    long end = System.nanoTime() + WARM_UP.toNanos();
    while (System.nanoTime() < end) {
      millis(spark, sql, answer);
    }
    return Runs.median(Stream.generate(() -> millis(spark, sql, answer)).limit(RUNS).toList());
  }

  private static double millis(LocalSpark spark, String sql, List<String> answer) {
    long start = System.nanoTime();
    List<String> given = spark.collect(sql);
    if (!given.equals(answer)) {
      throw new IllegalStateException(sql + " gives " + given + ", and FlatQL gave " + answer);
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
