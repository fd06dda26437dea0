package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.source.Work;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that are picked by their rank are fetched without the others. */
class RankStrategiesTest {
  private final FakeCluster cluster = FakeCluster.withSales();

  RankStrategiesTest() {
    cluster.accepts =
        cluster.accepts.or(
            work -> work instanceof Work.Groups groups && groups.toString().contains("floor"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          8; SELECT id FROM sales a QUALIFY row_number() OVER (PARTITION BY items ORDER BY amount DESC, id) = 1
          8; SELECT DISTINCT ON (kind) kind, id FROM sales a ORDER BY kind, amount, id
          30; SELECT id, rank() OVER (PARTITION BY items ORDER BY amount) AS r FROM sales a QUALIFY r < 4
          30; SELECT id FROM sales a QUALIFY dense_rank() OVER (PARTITION BY kind, items % 2 ORDER BY id DESC) <= 1
          700; SELECT id FROM sales a QUALIFY rank() OVER (PARTITION BY items ORDER BY kind NULLS FIRST) = 1 AND kind IS NULL
          1400; SELECT id FROM sales a QUALIFY rank() OVER (PARTITION BY items ORDER BY kind) = 1 AND id % 100 = 2
          30; SELECT s.id, x.id FROM shops s, LATERAL (SELECT id FROM sales a WHERE a.items = s.id ORDER BY a.id DESC LIMIT 2) x WHERE s.id < 3
          12; SELECT items, arg_max(code, id), arg_min(kind, id), count(*), sum(amount) FROM sales a GROUP BY 1
          12; SELECT items, first(code ORDER BY id DESC), last(kind ORDER BY id DESC) FROM sales a GROUP BY 1
          2; SELECT arg_max(code, id) FILTER (WHERE kind = 5), min(id) FROM sales a
          20; SELECT s.id, a.id FROM shops s ASOF JOIN sales a ON a.items = s.tier AND a.id <= s.id + 1800 WHERE s.id IN (190, 191)
          20; SELECT v.shop, a.id FROM visits v ASOF LEFT JOIN sales a ON a.items = v.minutes AND a.id > v.minutes WHERE v.minutes < 5
          90; SELECT median(amount), count(*) FROM sales a
          500; SELECT items, quantile_cont(amount * 3, 0.95), quantile_disc(id, [0, 0.3, 1]) FROM sales a GROUP BY 1
          300; SELECT kind, median(kind), median(id) FILTER (WHERE items = 1), max(id) FROM sales a GROUP BY 1
          6; SELECT id, count(*) OVER (), sum(amount) OVER () FROM sales a ORDER BY amount DESC, id LIMIT 5
          """)
  void fetchesAtMost(int rows, String sql) {
    assertThat(cluster.run(sql).fetched("a")).isLessThanOrEqualTo(rows);
    assertThat(cluster.runOnly(sql, true).pinned()).contains("sales");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT id FROM sales a QUALIFY row_number() OVER (PARTITION BY items ORDER BY id) > 3
          SELECT id, sum(amount) OVER w FROM sales a WINDOW w AS (PARTITION BY items ORDER BY id) QUALIFY row_number() OVER w = 1
          SELECT id FROM sales a QUALIFY row_number() OVER (PARTITION BY id ORDER BY amount) = 1
          SELECT id, arg_max(code, amount), count(*) FROM sales a GROUP BY 1
          SELECT items, median(amount * id) FROM sales a GROUP BY 1
          SELECT items, arg_max(id, reverse(code)) FROM sales a GROUP BY 1
          SELECT id, count(*) OVER (PARTITION BY shop) FROM sales a ORDER BY id LIMIT 5
          """)
  void readsTheTableOnceWhereEveryRowCounts(String sql) {
    assertThat(cluster.run(sql).fetched("a")).isEqualTo(2000);
  }
}
