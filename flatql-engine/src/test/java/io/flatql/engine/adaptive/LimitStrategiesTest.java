package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each strategy for ORDER BY and LIMIT fires where it can, and all keep ties in one order. */
class LimitStrategiesTest {
  private static final String JOIN =
      "SELECT a.id, s.city FROM sales a JOIN shops s ON s.id = a.shop";
  private static final String LATE = "find the first rows before fetching their other columns";

  private final FakeCluster cluster = FakeCluster.withSales();

  @Test
  void theSourceFindsTheFirstRowsOrSaysWhyNot() {
    assertThat(
            cluster
                .run("SELECT id FROM sales a ORDER BY amount DESC LIMIT 3 OFFSET 2")
                .fetched("a"))
        .isEqualTo(3);
    FakeCluster.Run declined =
        cluster.run("SELECT code FROM sales a ORDER BY reverse(code) LIMIT 3");
    assertThat(declined.scan("a").notPushed())
        .containsEntry("top 3 by reverse(code)", "the fake declines");
  }

  @Test
  void eachBranchOfAUnionGivesOnlyItsFirstRows() {
    String union =
        "SELECT id FROM sales a UNION%s SELECT minutes FROM visits ORDER BY 1 DESC LIMIT 4";
    assertThat(cluster.run(union.formatted(" ALL")).fetched("a")).isEqualTo(4);
    assertThat(cluster.run(union.formatted("")).trace().rowsFetched()).isGreaterThan(8);
  }

  @Test
  void aLimitPassesThroughJoinsInTwoRequests() {
    FakeCluster.Run run = cluster.run(JOIN + " ORDER BY a.amount DESC LIMIT 5");
    assertThat(run.fetched("a")).isEqualTo(7);
    assertThat(run.requests()).isEqualTo(2);
  }

  @Test
  void aLimitDoesNotPassToASideThatMayBeNull() {
    FakeCluster.Run run =
        cluster.run(
            "SELECT s.id FROM sales a LEFT JOIN shops s ON s.id = a.id ORDER BY s.id LIMIT 5");
    assertThat(run.fetched("a")).isEqualTo(2000);
    assertThat(run.scan("a").notPushed()).containsKey("top 5 by id");
  }

  @Test
  void onlyAWideResultIsMaterialisedLate() {
    FakeCluster.Run wide = cluster.run("SELECT * FROM sales a ORDER BY reverse(code) LIMIT 3");
    assertThat(wide.trace().engineSteps()).contains(LATE);
    assertThat(wide.pinned()).containsExactly("sales");
    assertThat(
            cluster
                .run("SELECT id FROM sales a ORDER BY reverse(code) LIMIT 3")
                .trace()
                .engineSteps())
        .doesNotContain(LATE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        JOIN + " ORDER BY a.items",
        JOIN + " ORDER BY s.tier DESC",
        JOIN + " WHERE s.city < 'city2' ORDER BY a.kind DESC",
        JOIN + " WHERE (a.id + s.tier) % 15 = 0 ORDER BY a.items DESC",
        JOIN + " ORDER BY a.items, s.tier",
        JOIN + " ORDER BY a.items + s.tier",
        "SELECT shop FROM sales GROUP BY shop ORDER BY count(*)",
        "SELECT id FROM (SELECT id, items FROM sales UNION ALL SELECT -id - 1, tier FROM shops) ORDER BY items"
      })
  void pagesNeitherRepeatNorLoseTiedRows(String sql) {
    List<String> pages = new ArrayList<>();
    for (int offset = 0; offset < 120; offset += 6) {
      pages.addAll(cluster.runOnly(sql + " LIMIT 6 OFFSET " + offset, true).rows());
    }
    assertThat(pages)
        .hasSize(120)
        .doesNotHaveDuplicates()
        .isEqualTo(cluster.runOnly(sql + " LIMIT 120", true).rows());
  }
}
