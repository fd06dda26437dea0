package io.flatql.demo;

import io.flatql.FlatQL;
import io.flatql.QueryResult;
import io.flatql.testkit.TestCluster;
import java.io.PrintStream;

/** Starts a node, loads generated data, and prints three joins with the requests that they sent. */
public final class Demo {
  private static final String JOIN =
      """
      SELECT o.name, o.country, s.category, s.rating
      FROM organizations o
      JOIN suppliers s ON s.domain = o.primary_domain
      WHERE o.country = 'DEU' AND o.status = 'active' AND o.founded_year >= 2022
      ORDER BY s.rating DESC, o.name""";

  private static final String ASOF_JOIN =
      """
      SELECT o.order_id, o.customer_id, o.placed_at, o.amount, p.amount AS previous_amount
      FROM orders o
      ASOF JOIN orders p MATCH_CONDITION (o.placed_at > p.placed_at) ON o.customer_id = p.customer_id
      WHERE o.placed_at >= '2026-10-01' AND o.status = 'paid'
      ORDER BY o.customer_id, o.placed_at""";

  private static final String CTE_JOIN =
      """
      WITH rating_by_country AS (
        SELECT country, avg(rating) AS average, count(*) AS suppliers FROM suppliers GROUP BY country
      )
      SELECT o.name, o.country, round(r.average, 2) AS average_rating, r.suppliers
      FROM organizations o
      JOIN rating_by_country r ON r.country = o.country
      WHERE o.status = 'active' AND o.country IN ('DEU', 'FRA') AND o.founded_year = 2025
      ORDER BY r.average DESC, o.name""";

  private Demo() {}

  /** Runs the demo. It takes no arguments. */
  public static void main(String[] arguments) {
    System.out.println("Starting Elasticsearch. The first run also downloads it.");
    run(TestCluster.shared(), System.out);
    // The shared client's threads would keep the JVM alive; exiting also stops the node.
    System.exit(0);
  }

  static void run(TestCluster cluster, PrintStream out) {
    DemoData.load(cluster);
    for (String sql : new String[] {JOIN, ASOF_JOIN, CTE_JOIN}) {
      QueryResult result = FlatQL.connect(cluster.client()).query(sql);
      out.printf("%n%s%n%s%n%n%s%n%n%s", "=".repeat(100), sql, result, result.explain());
    }
  }
}
