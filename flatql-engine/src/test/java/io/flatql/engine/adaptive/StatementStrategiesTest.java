package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Subqueries, CTEs and small join sides narrow what a large table is asked, whatever their form.
 */
class StatementStrategiesTest {
  private final FakeCluster cluster = FakeCluster.withSales();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          4; SELECT items, count(*) FROM sales a WHERE amount > (SELECT max(id) FROM shops) + 7 GROUP BY 1
          3; SELECT id FROM sales a WHERE amount < (SELECT id FROM shops WHERE city = 'city7' ORDER BY 1 DESC LIMIT 1) ORDER BY amount DESC LIMIT 3
          0; SELECT id FROM sales a WHERE amount < (SELECT id FROM shops WHERE id < 0)
          4; SELECT items, count(*) FROM sales a WHERE shop IN (SELECT id FROM shops WHERE tier = 1 AND id < 50) OR amount IN (SELECT id FROM shops WHERE city = 'city7') GROUP BY 1
          1; SELECT sum(amount) FROM sales a WHERE kind NOT IN (SELECT tier FROM shops WHERE id = 1)
          1; SELECT count(*) FROM sales a WHERE NOT EXISTS (FROM shops s WHERE s.id = a.kind AND s.city = 'city1')
          7; WITH m AS (FROM sales a WHERE amount > 5) SELECT items, count(*) FROM m GROUP BY 1 UNION ALL SELECT kind, count(*) FROM m GROUP BY 1
          8; SELECT items, kind, count(*) FROM sales a GROUP BY GROUPING SETS ((items), (kind), ())
          12; WITH m AS (FROM sales a WHERE amount > 5) SELECT x.id, y.id FROM shops s JOIN m x ON x.shop = s.id JOIN m y ON y.id = x.amount AND y.id < 99 WHERE s.id = 7
          8; SELECT s.id, a.id FROM shops s JOIN sales a ON a.shop = s.id AND a.id BETWEEN s.id * 4 AND s.id * 4 + 300 WHERE s.city = 'city7'
          4; SELECT a.id FROM shops s JOIN sales a ON a.shop = s.id AND a.id = s.id + 200 WHERE s.city = 'city7'
          2000; WITH m AS (FROM sales a) SELECT count(*) FROM m x JOIN m y ON x.id = y.amount AND x.code < y.code
          """)
  void fetchesAtMost(int rows, String sql) {
    assertThat(cluster.run(sql).fetched("a")).isLessThanOrEqualTo(rows);
    assertThat(cluster.runOnly("EXPLAIN " + sql, true).trace().rowsFetched()).isZero();
  }
}
