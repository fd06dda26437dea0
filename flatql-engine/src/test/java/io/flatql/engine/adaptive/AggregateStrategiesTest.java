package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An aggregate fetches groups and not rows, from a source that works on plain columns only. */
class AggregateStrategiesTest {
  private final FakeCluster cluster = FakeCluster.withSales();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          1; SELECT count(*), count(kind), sum(amount), avg(kind), min(amount), max(kind) FROM sales a
          1; SELECT sum(amount * 2), sum(amount + 3), avg(5 - kind), sum(amount * 1.19), avg(amount / 1e3) FROM sales a
          1; SELECT sum(amount + kind), avg(amount - kind), count(amount * kind), min(10 - amount), max(amount * 2) FROM sales a
          1; SELECT count_if(kind > 0), bool_or(kind = 1), bool_and(kind < 1), avg((kind = 0)::INT) FROM sales a
          1; SELECT sum(CASE WHEN kind = 1 THEN amount WHEN items = 2 THEN 7 END), max(CASE WHEN kind = 0 THEN id ELSE -items END) FROM sales a
          1; SELECT sum(coalesce(kind, items, 9)), count(CASE WHEN kind = 1 OR items = 3 THEN NULL ELSE kind END), sum(if(kind = 1, 1, 0)) FROM sales a
          1; SELECT count(*) FILTER (WHERE shop < 9), min(amount) FILTER (WHERE kind IS NULL) FROM sales a
          1; SELECT max(1), count(DISTINCT 2), sum(3), count_if(kind > 0), bool_or(kind > 0) FROM sales a WHERE id < 0
          1; SELECT 'x', count(*) FROM sales a WHERE id < 0 GROUP BY 1
          1; SELECT max(code) FROM sales a
          4; SELECT items % 2, count(*), sum(sqrt(items)) FROM sales a GROUP BY 1
          4; SELECT sum(amount), count(DISTINCT items) FROM sales a WHERE abs(items - 2) = 1
          4; SELECT sum(amount) FILTER (WHERE items % 2 = 1 AND kind = 0) FROM sales a
          12; SELECT sum(items * kind), max(items * kind) FROM sales a
          12; SELECT kind, stddev(items), median(items), count(*) FROM sales a GROUP BY 1
          12; SELECT kind, items, avg(amount), count(*), grouping(kind) FROM sales a GROUP BY CUBE (kind, items)
          12; SELECT kind, count(DISTINCT items), min(id) FROM sales a GROUP BY ROLLUP (kind)
          0; SELECT kind, count(*), sum(id) FROM sales a WHERE id < 0 GROUP BY ROLLUP (kind)
          3; SELECT k, side, count(*), avg(v) FROM (SELECT kind k, amount v, 1 side FROM sales a UNION ALL SELECT tier, id, 2 FROM shops) GROUP BY ALL
          200; SELECT s.city, count(*), sum(a.amount * s.tier), avg(s.tier), max(s.id) FROM sales a JOIN shops s ON s.id = a.shop GROUP BY 1
          200; SELECT s.tier, count(*), count(a.kind), count_if(a.kind IS NULL), sum(coalesce(a.kind, 5)) FROM shops s LEFT JOIN sales a ON a.shop = s.id + 100 GROUP BY 1
          """)
  void fetchesAtMost(int rows, String sql) {
    assertThat(cluster.run(sql).fetched("a")).isLessThanOrEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT sum(amount * id) FROM sales a; the fake declines
          SELECT stddev(amount) FROM sales a; it cannot be computed from counts, sums, minima and maxima
          SELECT count(DISTINCT a.id), count(DISTINCT a.amount) FROM sales a JOIN shops s ON s.id = a.shop; nearly as many groups as rows
          """)
  void saysWhyItReadsTheRows(String sql, String reason) {
    FakeCluster.Run run = cluster.run(sql);
    assertThat(run.fetched("a")).isEqualTo(2000);
    assertThat(run.scan("a").notPushed().values()).anyMatch(told -> told.contains(reason));
  }

  @Test
  void aConstantTakenOutOfASumStillOverflows() {
    assertThatThrownBy(
            () -> cluster.runOnly("SELECT sum(amount * 9000000000000000) FROM sales", true))
        .isInstanceOfSatisfying(
            QueryException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.OVERFLOW));
  }

  @Test
  void nothingFailsForGroupsThatAConditionLeavesOut() {
    cluster.table(
        "texts", "SELECT ['1', '2', 'x'][i % 3 + 1] AS t, i % 3 AS n FROM range(300) r(i)");
    assertThat(cluster.run("SELECT sum(t::INT) FROM texts a WHERE upper(t) <> 'X'").fetched("a"))
        .isEqualTo(3);
    assertThat(cluster.run("SELECT sum(CASE WHEN n < 2 THEN t::INT END) FROM texts a").fetched("a"))
        .isLessThanOrEqualTo(3);
    assertThat(
            cluster.run("SELECT count(CASE WHEN n < 2 THEN t::INT END) FROM texts a").fetched("a"))
        .isLessThanOrEqualTo(3);
  }
}
