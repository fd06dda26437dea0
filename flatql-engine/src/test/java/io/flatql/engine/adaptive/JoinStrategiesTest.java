package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.planner.expression.KeyFilter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each strategy for joins fires where it pays, and declines where it does not. */
class JoinStrategiesTest {
  private static final String JOIN =
      "SELECT a.id, s.city FROM sales a JOIN shops s ON s.id = a.shop";

  private final FakeCluster cluster = FakeCluster.withSales();

  @Test
  void theNarrowerSideIsFetchedFirstAndFiltersTheOther() {
    assertThat(cluster.run(JOIN + " WHERE s.city = 'city7'").fetched("a")).isEqualTo(40);
    assertThat(cluster.run(JOIN + " WHERE a.id < 3").fetched("s")).isEqualTo(3);
  }

  @Test
  void aRepeatedShapeIsNotCountedAgain() {
    assertThat(cluster.run(JOIN + " WHERE s.city = 'city7'").roundTrips()).isEqualTo(3);
    FakeCluster.Run again = cluster.run(JOIN + " WHERE s.city = 'city8'");
    assertThat(again.requests()).isEqualTo(2);
    assertThat(again.roundTrips()).isEqualTo(2);
  }

  @Test
  void threeTablesOfARepeatedShapeTakeThreeRoundTrips() {
    String sql = JOIN + " JOIN visits v ON v.minutes = a.amount WHERE s.id = ";
    cluster.run(sql + 1);
    assertThat(cluster.run(sql + 2).requests()).isEqualTo(3);
  }

  @Test
  void aWrongGuessWastesOneSmallFetch() {
    cluster.runOnly(JOIN + " WHERE a.id < 3 AND s.tier < 5", true);
    FakeCluster.Run run = cluster.run(JOIN + " WHERE a.id < 2000 AND s.tier < 1");
    assertThat(run.fetched("a")).isEqualTo(17 + 200);
  }

  @Test
  void keysThatMatchEverythingAreNotSent() {
    assertThat(cluster.run(JOIN).scan("a").notPushed().values())
        .containsExactly("sending 200 keys would cost more than it saves");
  }

  @Test
  void manyKeysGoInBatchesOfOneSnapshot() {
    FakeCluster.Run run = cluster.run(JOIN + " WHERE s.city < 'city2'");
    assertThat(run.fetched("a")).isEqualTo(480);
    assertThat(run.scan("a").notes()).contains("the keys were sent in batches");
    assertThat(run.pinned()).containsExactly("sales");
  }

  @Test
  void keysThatTheSourceCannotApplyCostOneRead() {
    cluster.applies =
        test -> !(test instanceof KeyFilter filter && filter.keys().values().size() > 8);
    FakeCluster.Run run = cluster.run(JOIN + " WHERE s.city < 'city2'");
    assertThat(run.fetched("a")).isEqualTo(2000);
    assertThat(run.scan("a").notPushed().values()).containsExactly("the fake cannot");
  }

  @Test
  void keysNeverNarrowTheKeptSideOfAnOuterJoin() {
    String sql = "SELECT a.id FROM sales a LEFT JOIN shops s ON s.id = a.shop AND s.city = 'city7'";
    assertThat(cluster.run(sql).fetched("a")).isEqualTo(2000);
    assertThat(cluster.run(sql + " WHERE a.id = 7").fetched("s")).isEqualTo(1);
  }

  @Test
  void twoLargeTablesIntersectTheirKeysOnlyIfTheyShareFew() {
    FakeCluster.Run few =
        cluster.run("SELECT a.id, v.minutes FROM sales a JOIN visits v ON v.shop = a.shop");
    assertThat(few.trace().engineSteps()).contains("intersect the keys of both sides");
    assertThat(few.pinned()).containsExactlyInAnyOrder("sales", "visits");
    FakeCluster.Run many =
        cluster.run("SELECT a.id, v.shop FROM sales a JOIN visits v ON v.minutes = a.id");
    assertThat(many.trace().engineSteps()).doesNotContain("intersect the keys of both sides");
  }

  @Test
  void onlyATableThatIsReadTwiceIsPinned() {
    assertThat(cluster.run(JOIN + " WHERE s.id = 1").pinned()).isEmpty();
    assertThat(cluster.run(JOIN + " JOIN sales b ON b.id = a.amount WHERE s.id = 1").pinned())
        .containsExactly("sales");
  }

  @Test
  void independentPartsShareTheirRoundTrips() {
    List<String> counts =
        IntStream.range(0, 8)
            .mapToObj(i -> "(SELECT count(*) FROM sales WHERE shop = " + i + ")")
            .toList();
    assertThat(cluster.run(String.join(" UNION ALL ", counts)).roundTrips()).isEqualTo(1);
    assertThat(cluster.run("SELECT " + String.join(", ", counts)).roundTrips()).isEqualTo(1);
    assertThat(
            cluster
                .run(JOIN + " WHERE s.id = 1 UNION ALL " + JOIN + " WHERE a.id = 1")
                .roundTrips())
        .isLessThanOrEqualTo(3);
  }

  @Test
  void totalsOfOneTableAreOneRequestIfTheSourceCanFilterThem() {
    String sql =
        "SELECT count(*) FROM sales WHERE shop = 1 UNION ALL SELECT sum(id) FROM sales WHERE %s = 2";
    FakeCluster.Run merged = cluster.run(sql.formatted("items"));
    assertThat(merged.requests()).isEqualTo(1);
    assertThat(merged.pinned()).isEmpty();
    assertThat(cluster.run(sql.formatted("items + 1")).pinned()).containsExactly("sales");
  }

  @Test
  void aDefinitionThatTwoBranchesUseIsComputedOnce() {
    FakeCluster.Run run =
        cluster.run("WITH j AS (" + JOIN + " WHERE s.id = 1) FROM j UNION ALL FROM j");
    assertThat(run.fetched("a")).isEqualTo(10);
  }

  @Test
  void aRecursionAsksByKeysOnlyWhileThatIsCheaper() {
    String sql =
        "WITH RECURSIVE r AS (SELECT 1 AS node UNION ALL SELECT a.id FROM r JOIN sales a ON %s) FROM r";
    assertThat(cluster.run(sql.formatted("a.amount = r.node AND a.id > 1000 + node")).fetched("a"))
        .isLessThan(5);
    assertThat(cluster.run(sql.formatted("a.id // 2 = r.node")).fetched("a")).isEqualTo(2 * 2000);
  }

  @Test
  void anExplainEstimatesEachFetchAndFetchesNothing() {
    FakeCluster.Run run = cluster.runOnly("EXPLAIN " + JOIN + " WHERE s.city = 'city7'", true);
    assertThat(run.trace().rowsFetched()).isZero();
    assertThat(run.scan("s").estimatedRows()).isEqualTo(4);
    assertThat(run.scan("a").estimatedRows()).isEqualTo(40);
  }
}
