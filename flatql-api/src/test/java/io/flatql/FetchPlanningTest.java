package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.generated.Answers;
import io.flatql.testkit.TestCluster;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each way of asking for fewer rows fetches as few as it should, and gives the answer of none. */
class FetchPlanningTest {
  private static final int SALES = 2_000;
  private static final int SHOPS = 200;
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String JOIN = " FROM plan_sales a JOIN plan_shops s ON s.id = a.shop";

  /** With batches of 8 rows, a page is 16 rows and a table of 128 is large. */
  private final FlatQL flatql = FlatQL.builder(CLUSTER.client()).batchRows(8).pageRows(16).build();

  @BeforeAll
  static void load() {
    create(
        "plan_sales",
        "",
        SALES,
        i ->
            Map.of(
                "id",
                i,
                "shop",
                i % SHOPS,
                "amount",
                i * 7 % 1999,
                "code",
                "c" + i,
                "at",
                day(i % 3)));
    create(
        "plan_shops",
        "",
        SHOPS,
        i -> Map.of("id", i, "city", "city" + i % 50, "open", i % 10 == 0));
    create("plan_visits", "", SALES, i -> Map.of("shop", SHOPS - 2 + i % 100, "minutes", i));
    for (int day = 0; day < 3; day++) {
      String at = day(day);
      create("plan_days-" + day, "\"max_result_window\": 2", 3, i -> Map.of("at", at, "hour", i));
    }
  }

  @AfterAll
  static void drop() {
    List.of("plan_sales", "plan_shops", "plan_visits", "plan_days-0", "plan_days-1", "plan_days-2")
        .forEach(CLUSTER::deleteIndex);
  }

  @Test
  void keysFlowFromTheNarrowerSideWhicheverWayItIsWritten() {
    Explain explain = run("SELECT a.id" + JOIN + " WHERE s.city = 'city7'");
    assertThat(explain.fetch("a").rows()).isEqualTo(40);
    assertThat(explain.fetch("a").notes())
        .contains("plan_sales was filtered to the 4 join keys found in plan_shops");
    assertThat(run("SELECT s.city" + JOIN + " WHERE a.id < 3").fetch("s").rows()).isEqualTo(3);
  }

  @Test
  void smallTablesThatDoNotNarrowEachOtherAreFetchedAtOnce() {
    Explain star =
        run(
            "SELECT a.id"
                + JOIN
                + " JOIN plan_shops t ON t.id = a.amount WHERE s.city = 'city7' AND t.city = 'city49'");
    assertThat(star.engineSteps()).contains("fetch independent tables at once");
    Explain chain =
        run(
            "SELECT a.id"
                + JOIN
                + " JOIN plan_shops t ON t.open = s.open WHERE s.city = 'city7' AND t.city = 'city49'");
    assertThat(chain.engineSteps()).doesNotContain("fetch independent tables at once");
  }

  @Test
  void aSmallTableWaitsForKeysThatReachItThroughAnother() {
    String sql =
        "SELECT a.id"
            + JOIN
            + " JOIN plan_shops t ON t.id = s.id JOIN plan_shops u ON u.id = t.id"
            + " WHERE u.city = 'city7' AND t.city IN ('city7', 'city8') AND s.city IN ('city7', 'city8', 'city9')";

    // The second run plans from the counts that the first one remembered.
    for (int i = 0; i < 2; i++) {
      assertThat(run(sql).fetch("s").rows()).isEqualTo(4);
    }
  }

  @Test
  void aTableWithUniqueKeysIsNotGroupedBeforeAJoin() {
    Explain explain =
        run(
            "SELECT sum(a.amount * CASE WHEN s.open THEN 1 ELSE 0 END), count(*)"
                + JOIN
                + " WHERE a.id < 70");

    assertThat(explain.toString()).doesNotContain("aggregated before the join");
  }

  @Test
  void aRecursionThatKeysCannotNarrowReadsItsTableOnceMore() {
    Explain explain =
        run(
            "WITH RECURSIVE r AS (SELECT 1 AS node UNION ALL SELECT a.id FROM r JOIN plan_sales a ON a.id % 5000 // 2 = r.node) FROM r");
    assertThat(explain.fetch("a").rows()).isEqualTo(2 * SALES);
  }

  @Test
  void groupsOfSeveralKeysComeFromTheClusterUnlessTheyAreNearlyAsManyAsTheRows() {

    Explain some =
        run("SELECT \"at\", shop, count(*) FROM plan_sales a WHERE shop < 5 GROUP BY ALL");
    assertThat(some.fetch("a").rows()).isEqualTo(15);
    assertThat(some.toString()).contains("composite");
    assertThat(
            run("SELECT shop, code, count(*) FROM plan_sales a GROUP BY ALL")
                .fetch("a")
                .notPushed()
                .values())
        .contains("the groups were so many that the rows cost less to fetch");
  }

  @Test
  void aGroupingThatLostToTheRowsIsNotTriedAgainAtOnce() {
    String sql = "SELECT id, code, max(amount) FROM plan_sales a GROUP BY ALL";

    assertThat(flatql.query(sql).explain().requests())
        .anyMatch(request -> request.body().contains("composite"));
    QueryResult again = flatql.query(sql);
    assertThat(again.rows()).hasSize(SALES);
    assertThat(again.explain().requests())
        .noneMatch(request -> request.body().contains("composite"));
  }

  @Test
  void aSideWithNoKeysMeansNoSearchOfTheOther() {
    assertThat(run("SELECT a.id" + JOIN + " WHERE s.city = 'nowhere'").fetch("a").requests())
        .allSatisfy(request -> assertThat(request.body()).contains("\"size\" : 0"));
  }

  @Test
  void manyKeysGoInBatchesAndAreReportedAsOneFilter() {
    Explain.Fetch sales = run("SELECT a.id" + JOIN + " WHERE s.city < 'city2'").fetch("a");
    assertThat(sales.rows()).isEqualTo(480);
    assertThat(sales.notes())
        .contains("plan_sales was filtered to the 48 join keys found in plan_shops");
  }

  @Test
  void workOverASharedResultIsSaidNotToBePushed() {
    String sql =
        "WITH sold AS (SELECT id * shop AS x FROM plan_sales a) SELECT median(p.x) FROM sold p JOIN sold q ON p.x = q.x + 1";
    assertThat(run(sql).fetch("a").notPushed().keySet())
        .anyMatch(work -> work.startsWith("median"));
  }

  @Test
  void keysThatMatchEverythingAreNotSent() {
    assertThat(run("SELECT a.id, s.city" + JOIN).fetch("a").notPushed().values())
        .containsExactly("sending 200 keys would cost more than it saves");
  }

  @Test
  void keysPassThroughGroupsWindowsAndUnions() {
    String selective = " t JOIN plan_shops s ON s.id = t.shop WHERE s.city = 'city7'";
    assertThat(
            run("SELECT t.n FROM (SELECT shop, count(*) AS n FROM plan_sales a GROUP BY shop)"
                    + selective)
                .fetch("a")
                .rows())
        .isEqualTo(4);
    assertThat(
            run("SELECT t.r FROM (SELECT shop, rank() OVER (PARTITION BY shop ORDER BY id) AS r FROM plan_sales a)"
                    + selective)
                .fetch("a")
                .rows())
        .isEqualTo(40);
    assertThat(
            run("SELECT t.shop FROM (SELECT shop FROM plan_sales a UNION ALL SELECT shop FROM plan_visits)"
                    + selective)
                .fetch("a")
                .rows())
        .isEqualTo(40);
  }

  @Test
  void anAggregateComesBackAsOneRowPerGroupHoweverManyThereAre() {
    assertThat(
            run("SELECT date_trunc('day', \"at\"), count(*), avg(amount) FROM plan_sales a GROUP BY 1")
                .fetch("a")
                .rows())
        .isEqualTo(3);
    assertThat(run("SELECT shop, max(amount) FROM plan_sales a GROUP BY shop").fetch("a").rows())
        .isEqualTo(SHOPS);
  }

  @Test
  void conditionalAggregatesComeBackAsOneRow() {
    String sql =
        "SELECT count(*) FILTER (WHERE shop < 9), sum(CASE WHEN shop = 1 THEN amount ELSE 2 END) FROM plan_sales a";
    assertThat(run(sql).fetch("a").rows()).isEqualTo(1);
  }

  @Test
  void theGreatestStringIsFoundBySorting() {
    assertThat(run("SELECT max(code) FROM plan_sales a").fetch("a").rows()).isEqualTo(1);
  }

  @Test
  void keysReachEitherOfTwoColumns() {
    Explain explain =
        run(
            "SELECT a.id FROM plan_shops s JOIN plan_sales a ON a.shop = s.id OR a.amount = s.id WHERE s.city = 'city7'");
    assertThat(explain.engineSteps()).contains("hash join");
    assertThat(explain.fetch("a").rows()).isLessThan(50);
  }

  @Test
  void factsThatAreOnlySummedComeBackAsOneRowPerKey() {
    assertThat(
            run("SELECT s.city, count(*), sum(a.amount)" + JOIN + " GROUP BY s.city")
                .fetch("a")
                .rows())
        .isEqualTo(SHOPS);
  }

  @Test
  void anAntiJoinFetchesOnlyDistinctKeys() {
    assertThat(
            run("SELECT s.id FROM plan_shops s ANTI JOIN plan_sales a ON a.shop = s.id")
                .fetch("a")
                .rows())
        .isEqualTo(SHOPS);
  }

  @Test
  void aLimitPassesThroughAJoin() {
    Explain explain =
        run("SELECT a.id, s.city" + JOIN + " ORDER BY a.amount DESC, s.city, a.id LIMIT 5");
    assertThat(explain.fetch("a").rows()).isLessThan(10);
    assertThat(explain.fetch("s").rows()).isLessThan(10);
    assertThat(flatql.query("SELECT a.id" + JOIN + " LIMIT 5").explain().fetch("a").rows())
        .isLessThan(10);
  }

  @Test
  void aLaterRoundOfALimitSeesIndicesThatTheFirstRuledOut() {
    run(
        "SELECT a.id, d.hour FROM plan_sales a JOIN \"plan_days-*\" d ON d.\"at\" = a.\"at\" AND d.hour + a.id > 3 ORDER BY a.id, d.hour LIMIT 1");
  }

  @Test
  void wideColumnsAreFetchedOnlyForTheRowsThatComeFirst() {
    Explain explain = run("SELECT * FROM plan_sales a ORDER BY reverse(code) LIMIT 3");
    assertThat(explain.engineSteps())
        .contains("find the first rows before fetching their other columns");
    assertThat(explain.fetch("a").rows()).isEqualTo(SALES + 3);
  }

  @Test
  void twoLargeTablesThatShareFewKeysAreBothNarrowed() {
    Explain explain =
        run("SELECT a.id, v.minutes FROM plan_sales a JOIN plan_visits v ON v.shop = a.shop");
    assertThat(explain.engineSteps()).contains("intersect the keys of both sides");
    assertThat(explain.fetch("a").rows() + explain.fetch("v").rows()).isLessThan(SALES / 2);
  }

  @Test
  void anAsofJoinBoundsTheOtherSidesTime() {
    Explain explain =
        run(
            "SELECT a.id, p.id FROM plan_sales a ASOF JOIN plan_sales p ON p.shop = a.shop AND p.id < a.id WHERE a.id = 450");
    assertThat(explain.fetch("p").rows()).isEqualTo(2);
  }

  @Test
  void aScalarSubqueryBecomesAPushedFilter() {
    assertThat(
            run("SELECT id FROM plan_sales a WHERE amount > (SELECT max(id) + 1790 FROM plan_shops)")
                .fetch("a")
                .rows())
        .isLessThan(20);
  }

  private Explain run(String sql) {
    QueryResult result = flatql.query(sql);
    QueryResult plain = FlatQL.builder(CLUSTER.client()).pushdown(false).build().query(sql);
    assertThat(Answers.of(result, false)).isEqualTo(Answers.of(plain, false));
    return result.explain();
  }

  private static String day(int number) {
    return LocalDate.of(2026, 10, 1 + number).toString();
  }

  private static void create(
      String index, String settings, int count, IntFunction<Map<String, Object>> document) {
    CLUSTER.createIndex(index, "{\"settings\": {" + settings + "}}");
    CLUSTER.load(index, IntStream.range(0, count).mapToObj(document).toList());
  }
}
