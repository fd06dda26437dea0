package io.flatql.benchmarks.peers;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.testkit.data.Tpch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One question, as each system's users would write it. Its texts may hold ranges for {@link
 * io.flatql.benchmarks.measure.Literals}.
 *
 * @param trino Trino's spelling
 * @param esql the ES|QL query, if ES|QL can give the whole answer
 */
record Workload(String name, String sql, String trino, @Nullable String esql) {
  static final String POINT_LOOKUP = "point lookup";
  static final String SELECTIVE_JOIN = "selective join";
  static final String TOP_OF_JOIN = "top 100 of a join";
  static final String FEW_GROUPS = "5 groups";
  static final String JOIN_THEN_GROUP = "join then group";
  static final String JOIN_ALL = "join returning all orders";

  /** There are few cities, so a second name that never repeats keeps a count from being reused. */
  static final String CITIES = "\"city-{0..319}\", \"nowhere-{0..999999999}\"";

  private static final String COUNTRIES = "\"country-{0..99}\", \"nowhere-{0..999999999}\"";

  private static final String JOIN =
      " FROM orders o JOIN customers c ON c.customer_id = o.customer_id";

  private Workload(String name, String sql, @Nullable String esql) {
    this(name, sql, sql, esql);
  }

  /** The twelve workloads on the shop. */
  static List<Workload> of(Fields fields) {
    String literal = fields.anyOrderKey();
    String lookUp = "FROM orders" + fields.lookUp("customers", "customer_id");
    return List.of(
        new Workload(
            POINT_LOOKUP,
            "SELECT customer_id, status, amount FROM orders WHERE order_id = " + inSql(literal),
            "FROM orders | WHERE order_id == "
                + literal
                + " | KEEP customer_id, status, amount | LIMIT 10"),
        new Workload(
            SELECTIVE_JOIN,
            "SELECT o.order_id, o.amount, c.name"
                + JOIN
                + " WHERE c.city IN ("
                + inSql(CITIES)
                + ")",
            lookUp
                + " | WHERE city IN ("
                + CITIES
                + ") | KEEP order_id, amount, name | LIMIT 10000"),
        new Workload(
            TOP_OF_JOIN,
            "SELECT o.order_id, o.amount, c.name"
                + JOIN
                + " ORDER BY o.amount DESC, o.order_id LIMIT 100",
            lookUp
                + " | WHERE name IS NOT NULL | SORT amount DESC, order_id | LIMIT 100 | KEEP order_id, amount, name"),
        new Workload(
            FEW_GROUPS,
            "SELECT count(*), sum(amount), status FROM orders GROUP BY status",
            "FROM orders | STATS COUNT(*), SUM(amount) BY status | LIMIT 10"),
        new Workload(
            "a group per customer",
            "SELECT customer_id, count(*), sum(amount) FROM orders GROUP BY customer_id",
            null),
        new Workload(
            JOIN_THEN_GROUP,
            "SELECT count(*), sum(o.amount), c.country" + JOIN + " GROUP BY c.country",
            lookUp
                + " | WHERE country IS NOT NULL | STATS COUNT(*), SUM(amount) BY country | LIMIT 1000"),
        new Workload(
            "three-table star",
            "SELECT count(*), sum(o.amount), p.category"
                + JOIN
                + " JOIN products p ON p.product_id = o.product_id WHERE c.country IN ("
                + inSql(COUNTRIES)
                + ") GROUP BY p.category",
            lookUp
                + " | WHERE country IN ("
                + COUNTRIES
                + ")"
                + fields.lookUp("products", "product_id")
                + " | STATS COUNT(*), SUM(amount) BY category | LIMIT 1000"),
        new Workload(
            "anti join",
            "SELECT c.customer_id, c.name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id)",
            null),
        new Workload(
            "ASOF join",
            """
            SELECT o.currency, count(*), sum(o.amount * r.rate) FROM orders o
            ASOF JOIN rates r ON r.currency = o.currency AND o.ordered_at >= r.valid_from GROUP BY o.currency""",
            """
            SELECT currency, count(*), sum(amount * rate) FROM (
              SELECT currency, amount, last_value(rate) IGNORE NULLS
                OVER (PARTITION BY currency ORDER BY moment, amount NULLS FIRST ROWS UNBOUNDED PRECEDING) AS rate
              FROM (SELECT currency, ordered_at AS moment, amount, NULL AS rate FROM orders
                UNION ALL SELECT currency, valid_from, NULL, rate FROM rates))
            WHERE amount IS NOT NULL AND rate IS NOT NULL GROUP BY currency""",
            null),
        new Workload(
            "read all orders", "SELECT order_id, customer_id, quantity, amount FROM orders", null),
        new Workload(JOIN_ALL, "SELECT o.order_id, o.amount, c.name" + JOIN, null),
        new Workload(
            "window over all orders",
            "SELECT order_id, amount, lag(amount) OVER (PARTITION BY customer_id ORDER BY ordered_at, order_id) FROM orders",
            null));
  }

  private static String inSql(String literals) {
    return literals.replace('"', '\'');
  }

  static List<Workload> tpch() {
    String tables = "\\b(lineitem|orders|customer|part|partsupp|supplier|nation|region)\\b";
    return IntStream.rangeClosed(1, Tpch.QUERIES)
        .mapToObj(
            number ->
                new Workload(
                    "TPC-H " + number,
                    Tpch.query(number).replaceAll(tables, DataLoader.TPCH_PREFIX + "$1"),
                    null))
        .toList();
  }
}
