package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.source.Work;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.function.BuiltIn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineStrategyTest {
  private static final String TOP_SHOPS =
      "SELECT shop, sum(amount * id) AS s FROM sales GROUP BY 1 HAVING count(*) > 1 ORDER BY s DESC LIMIT 3";

  private final FakeCluster cluster = FakeCluster.withSales();

  PipelineStrategyTest() {
    cluster.accepts =
        cluster
            .accepts
            .and(work -> !(work instanceof Work.Groups groups && groups.demand().isPresent()))
            .or(PipelineStrategyTest::hasOnlyProducts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 | SELECT shop, count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 3 OFFSET 50
          1 | SELECT amount FROM sales GROUP BY 1 HAVING count(*) > 1
          1 | SELECT max(n) FROM (SELECT count(*) AS n FROM sales GROUP BY code)
          4 | SELECT items, count(DISTINCT code), sum(amount * id) FROM sales GROUP BY 1
          4 | SELECT upper(items::VARCHAR), sum(amount * id) FROM sales GROUP BY 1
          4 | SELECT sum(amount * id) FROM sales WHERE abs(items) = 1
          5 | SELECT id, code FROM sales ORDER BY amount * items DESC LIMIT 5
          9 | SELECT id FROM sales WHERE id > 250 * amount
          """)
  void onlyTheAnswerIsFetched(int mostRows, String sql) {
    assertThat(cluster.run(sql).fetched("sales")).isBetween(1L, (long) mostRows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT shop, count(*) FROM sales GROUP BY 1",
        "SELECT items, count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
        "SELECT count(DISTINCT items) FROM sales",
        "SELECT id FROM sales WHERE items = 1",
        "SELECT id FROM sales ORDER BY amount LIMIT 3",
        "SELECT count(DISTINCT code) FROM sales UNION ALL SELECT count(DISTINCT id) FROM sales"
      })
  void simplerWorkComesFirstAndATableThatIsReadTwiceKeepsItsSnapshot(String sql) {
    cluster.abandonsPipelines = true;
    cluster.run(sql);
    assertThat(cluster.abandoned).isZero();
  }

  @Test
  void anAbandonedPipelineIsTriedOnceAndExplained() {
    cluster.abandonsPipelines = true;
    assertThat(cluster.run(TOP_SHOPS).scan("sales").notPushed()).containsValue("the fake gives up");
    assertThat(cluster.abandoned).isOne();
  }

  private static boolean hasOnlyProducts(Work work) {
    return work instanceof Work.Pipeline pipeline
        && pipeline.steps().stream()
            .flatMap(step -> step.expressions().stream())
            .noneMatch(
                expr ->
                    Exprs.contains(
                        expr, part -> part instanceof Call call && !call.is(BuiltIn.TIMES)));
  }
}
