package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Conditions and orders that the source cannot compute still fetch little. */
class FilterStrategiesTest {
  private final FakeCluster cluster = FakeCluster.withSales();

  @Test
  void theValuesOfAColumnAreTestedInOneSnapshot() {
    FakeCluster.Run run = cluster.run("SELECT id FROM sales a WHERE shop % 70 = 69");
    assertThat(run.fetched("a")).isEqualTo(200 + 20);
    assertThat(run.pinned()).containsExactly("sales");
  }

  @Test
  void nullIsAValueOnEitherSideOfTheList() {
    for (String test : new String[] {"= 7", "<> 7", "< 2", "> 0", "< 9", "> 9"}) {
      FakeCluster.Run run =
          cluster.run("SELECT id FROM sales a WHERE abs(coalesce(kind, 7)) " + test);
      assertThat(run.fetched("a")).as(test).isEqualTo(3L + run.rows().size());
    }
  }

  @Test
  void joinKeysReachAFunctionOfAColumn() {
    FakeCluster.Run run =
        cluster.run(
            "SELECT a.id FROM sales a JOIN shops s ON s.id = a.shop * 2 WHERE s.city = 'city8'");
    assertThat(run.fetched("a")).isEqualTo(200 + 40);
  }

  @Test
  void aTestWithinAnOrBecomesAListToo() {
    FakeCluster.Run run =
        cluster.run("SELECT id FROM sales a WHERE shop % 70 = 69 OR id = 3 OR shop % 99 = 98");
    assertThat(run.fetched("a")).isEqualTo(200 + 41);
  }

  @Test
  void aTopNFollowsTheList() {
    FakeCluster.Run run =
        cluster.run("SELECT id FROM sales a WHERE items % 3 = 0 ORDER BY amount LIMIT 3");
    assertThat(run.fetched("a")).isEqualTo(4 + 3);
  }

  @Test
  void manyValuesAndSmallScansAreReadAsTheyAre() {
    assertThat(cluster.run("SELECT id FROM sales a WHERE length(code) = 2").fetched("a"))
        .isEqualTo(2000);
    String lookup = "SELECT id FROM sales a WHERE id = %d AND items %% 2 = 1";
    cluster.runOnly(lookup.formatted(1), true);
    assertThat(cluster.runOnly(lookup.formatted(3), true).requests()).isEqualTo(1);
  }

  @Test
  void aValueThatFailsIsLeftToTheRows() {
    FakeCluster.Run run = cluster.run("SELECT id FROM sales a WHERE id % 4 > 0 AND ln(items) > 1");
    assertThat(run.rows()).hasSize(500);
  }

  @Test
  void theLeadingTermOfAnOrderBoundsTheRows() {
    FakeCluster.Run run =
        cluster.run("SELECT id FROM sales a ORDER BY shop DESC, reverse(code) LIMIT 12");
    assertThat(run.fetched("a")).isEqualTo(12 + 20);
    assertThat(run.pinned()).containsExactly("sales");
    assertThat(
            cluster
                .run("SELECT id FROM sales a ORDER BY kind NULLS FIRST, reverse(code) LIMIT 3")
                .fetched("a"))
        .isEqualTo(3 + 666);
    assertThat(
            cluster
                .run("SELECT id FROM sales a WHERE id < 20 ORDER BY kind, reverse(code) LIMIT 16")
                .rows())
        .hasSize(16);
  }
}
