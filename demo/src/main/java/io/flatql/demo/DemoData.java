package io.flatql.demo;

import io.flatql.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Seeded organizations, suppliers and orders. They are mapped dynamically, as most indices are. */
final class DemoData {
  private static final int ORGANIZATIONS = 2_000;
  private static final int SUPPLIERS = 3_000;
  private static final int ORDERS = 5_000;
  private static final int CUSTOMERS = 400;
  private static final Instant LAST_ORDER = Instant.parse("2026-10-01T12:00:00Z");
  private static final List<String> COUNTRIES =
      List.of("DEU", "FRA", "ESP", "GBR", "ITA", "NLD", "POL", "SWE");
  private static final List<String> BRANDS =
      List.of("Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan");
  private static final List<String> CATEGORIES =
      List.of("chemicals", "logistics", "metals", "packaging", "software");

  private final Random random = new Random(1);

  private DemoData() {}

  static void load(TestCluster cluster) {
    DemoData data = new DemoData();
    load(cluster, "organizations", ORGANIZATIONS, data::organization);
    load(cluster, "suppliers", SUPPLIERS, data::supplier);
    load(cluster, "orders", ORDERS, data::order);
  }

  private static void load(
      TestCluster cluster, String index, int count, IntFunction<Map<String, Object>> document) {
    cluster.createIndex(index, "{}");
    cluster.load(index, IntStream.range(0, count).mapToObj(document).toList());
  }

  private Map<String, Object> organization(int number) {
    return Map.of(
        "name", pick(BRANDS) + " " + number,
        "primary_domain", domain(number),
        "country", pick(COUNTRIES),
        "status", pick(List.of("active", "dormant")),
        "founded_year", random.nextInt(1980, 2026));
  }

  private Map<String, Object> supplier(int number) {
    return Map.of(
        "name", pick(BRANDS) + " Supply " + number,
        "domain", domain(random.nextInt(ORGANIZATIONS)),
        "country", pick(COUNTRIES),
        "category", pick(CATEGORIES),
        "rating", random.nextInt(10, 51) / 10.0);
  }

  private Map<String, Object> order(int number) {
    return Map.of(
        "order_id", number,
        "customer_id", random.nextInt(CUSTOMERS),
        "placed_at", LAST_ORDER.minus(Duration.ofMinutes(37L * (ORDERS - number))).toString(),
        "status", pick(List.of("paid", "open")),
        "amount", random.nextInt(500, 50_000) / 100.0);
  }

  private static String domain(int organization) {
    return "org" + organization + ".example";
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
