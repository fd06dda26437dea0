package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.testkit.TestCluster;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A shop's facets, reports and pages fetch within ten times what the best requests do. */
class ShopStatementsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();

  /** With small pages, small tables get the plans that large ones would. */
  private static final FlatQL PUSHING = FlatQL.builder(CLUSTER.client()).pageRows(128).build();

  private static final FlatQL PLAIN = FlatQL.builder(CLUSTER.client()).pushdown(false).build();

  @BeforeAll
  static void load() throws SQLException {
    try (DuckDb duckDb = new DuckDb()) {
      duckDb.execute("CREATE MACRO pick(i, salt, n) AS (hash(i * 101 + salt) % n)::INTEGER");
      duckDb.execute("CREATE MACRO skewed(i, salt, n) AS pick(i, salt, 1 + pick(i, -salt, n))");
      duckDb.execute(
          "CREATE MACRO moment(i) AS strftime(TIMESTAMP '2025-01-01' + to_minutes(pick(i, 9, 1051200)), '%Y-%m-%dT%H:%M:%SZ')");
      load(
          duckDb,
          "shop_products",
          """
          "category": {"type": "keyword"}, "attrs": {"type": "flattened"}, "offers": {"type": "nested"}""",
          """
          SELECT id, ['lamp', 'desk', 'big lamp'][1 + id % 3] AS title, printf('cat%02d', id % 30) AS category,
            'brand' || skewed(id, 1, 50) AS brand, pick(id, 2, 50000) / 100 AS price, pick(id, 3, 300) AS seller_id,
            ['tag' || id % 40, 'tag' || id % 7] AS tags, {'color': 'color' || id % 8} AS attrs,
            [{'price': pick(id, i, 10000) / 100, 'stock': skewed(id, i, 10), 'condition': ['new', 'used', NULL][1 + (id + i) % 3]}
              FOR i IN range(4, 4 + id % 4)] AS offers
          FROM range(2000) r(id)""");
      load(
          duckDb,
          "shop_sellers",
          "",
          "SELECT id, 'Seller ' || id AS name, id % 10 > 0 AS active FROM range(300) r(id)");
      load(
          duckDb,
          "shop_orders",
          """
          "total": {"type": "double"}, "lines": {"type": "nested"}""",
          """
          SELECT id, 't' || id % 20 AS tenant, skewed(id, 1, 600) AS customer_id, moment(id) AS placed,
            ['paid', 'paid', 'open', 'cancelled'][1 + id // 20 % 4] AS status, pick(id, 2, 90000) / 100 AS total,
            [{'product_id': pick(id, i, 2000), 'seller_id': pick(id, -i, 300), 'quantity': i} FOR i IN range(1, 2 + id % 3)] AS lines
          FROM range(2000) r(id)""");
      load(
          duckDb,
          "shop_order_lines",
          "",
          """
          SELECT skewed(id, 1, 1 + pick(id, 5, 2000)) AS product_id, moment(id) AS placed, ['paid', 'paid', 'open', 'cancelled'][1 + id % 4] AS status,
            pick(id, 2, 50000) / 100 AS price, 1 + id % 5 AS quantity, pick(id, 3, 30000000) / 100 AS amount, pick(id, 4, 9000) / 4 AS net
          FROM range(2000) r(id)""");
      load(
          duckDb,
          "shop_reviews",
          "",
          """
          SELECT id, pick(id, 1, if(id % 2 = 0, 20, 2000)) AS product_id, 1 + id % 5 AS stars, moment(id) AS written
          FROM range(3000) r(id)""");
    }
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/shop-statements.txt", delimiter = '|')
  void fetchesLittleAndAgrees(long best, String sql) {
    QueryResult result = PUSHING.query(sql);
    assertThat(result.rows()).isNotEmpty();
    assertThat(Answers.of(result, false)).isEqualTo(Answers.of(PLAIN.query(sql), false));
    assertThat(Market.rowsFetched(result.explain()))
        .as("%s%n%s", sql, result.explain())
        .isLessThanOrEqualTo(10 * best);
  }

  @Test
  void aDeepPageOfAJoinLooksUpOnlyItsOwnRows() {
    String sql =
        """
        SELECT p.id, s.name, r.stars FROM shop_products p JOIN shop_sellers s ON s.id = p.seller_id
        LEFT JOIN (SELECT product_id, avg(stars) AS stars FROM shop_reviews x GROUP BY 1) r ON r.product_id = p.id
        ORDER BY p.price, p.id LIMIT 10 OFFSET 300""";
    QueryResult result = PUSHING.query(sql);
    assertThat(Answers.of(result, true)).isEqualTo(Answers.of(PLAIN.query(sql), true));
    assertThat(result.explain().fetch("x").rows()).isLessThanOrEqualTo(10);
  }

  /** The last document has what the index does not keep as it was written. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[null, {}, {'n': 2}]",
        "{'sku': 'a', 'n': null}",
        "[[{'sku': 'b'}]]",
        "[{'sku': 'over the limit'}]",
        "[{'sku': 'a', 'n': 9007199254740993}]"
      })
  void nestedObjectsAreCountedAsTheyWereWritten(String items) {
    CLUSTER.createIndex(
        "shop_carts",
        """
        {"mappings": {"properties": {"items": {"type": "nested", "properties": {
          "sku": {"type": "keyword", "ignore_above": 5}, "n": {"type": "long"}}}}}}""");
    CLUSTER.load(
        "shop_carts",
        Stream.of("[{'sku': 'a', 'n': 1}, {'sku': 'a', 'n': 1}]", "[]", items)
            .map(list -> ("{'items': " + list + "}").replace('\'', '"'))
            .toList());
    for (String sql :
        List.of(
            "SELECT i.sku, count(*), sum(i.n) FROM shop_carts, UNNEST(items) i GROUP BY 1",
            "SELECT count(*) FROM shop_carts, UNNEST(items) i WHERE i.sku <> 'a'")) {
      assertThat(Answers.of(FlatQL.connect(CLUSTER.client()).query(sql), false))
          .isEqualTo(Answers.of(PLAIN.query(sql), false));
    }
  }

  private static void load(DuckDb duckDb, String index, String fields, String rows) {
    CLUSTER.createIndex(
        index,
        "{\"settings\": {\"number_of_shards\": 2}, \"mappings\": {\"properties\": {"
            + fields
            + "}}}");
    CLUSTER.load(
        index,
        duckDb.rows("SELECT to_json(d)::VARCHAR FROM (" + rows + ") d").stream()
            .map(row -> row.get(0))
            .toList());
  }
}
