package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A page is found before the joins that only add columns, and before no others. */
class PageStrategiesTest {
  private static final String TOTALS =
      "(SELECT shop, sum(amount) AS total FROM sales b GROUP BY shop) t";

  private final FakeCluster cluster = FakeCluster.withSales();

  @Test
  void lookupsFollowThePageInOneRoundTrip() {
    FakeCluster.Run run =
        cluster.run(
            """
        SELECT a.id, total, (SELECT city FROM shops s WHERE s.id = a.shop)
        FROM sales a LEFT JOIN %s ON t.shop = a.shop ORDER BY a.id LIMIT 5"""
                .formatted(TOTALS));

    assertThat(run.fetched("a")).isEqualTo(5);
    assertThat(run.fetched("s")).isLessThanOrEqualTo(5);
    assertThat(run.roundTrips()).isEqualTo(2);
  }

  @Test
  void aLookupThatNothingReadsIsNotFetched() {
    assertThat(
            cluster
                .run("SELECT count(*) FROM sales a LEFT JOIN " + TOTALS + " ON t.shop = a.shop")
                .trace()
                .rowsFetched())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LEFT JOIN (SELECT shop, kind, count(*) AS total FROM sales b GROUP BY ALL) t ON t.shop = a.shop",
        "LEFT JOIN " + TOTALS + " ON t.shop < a.shop",
        "JOIN " + TOTALS + " ON t.shop = a.shop AND total > 0"
      })
  void aJoinThatCanChangeTheNumberOfRowsIsNoLookup(String join) {
    String sql = "SELECT a.id, total FROM sales a " + join + " ORDER BY a.id, total LIMIT 5";

    assertThat(cluster.run(sql).fetched("a")).isGreaterThan(5);
  }
}
