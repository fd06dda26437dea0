package io.flatql;

import static io.flatql.BucketAggregateTest.fetched;
import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.generated.Answers;
import io.flatql.planner.collect.Items;
import io.flatql.testkit.TestCluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A LIMIT or a HAVING over many groups fetches few of them, and only where that is proven. */
class TopGroupsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final WithoutEsql WITHOUT_ESQL = new WithoutEsql(CLUSTER);
  private static final int ROWS = 6_000;
  private static final String VIEWS = "top_views";
  private static final String RANDOM = "top_random";

  /** With pages of 256 rows, more than 64 groups are many. */
  private final FlatQL flatql = FlatQL.builder(CLUSTER.client()).pageRows(256).build();

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        VIEWS,
        """
        {"settings": {"number_of_shards": 3}, "mappings": {"properties": {
          "url": {"type": "keyword"}, "phrase": {"type": "keyword", "ignore_above": 9},
          "ip": {"type": "ip"}, "t": {"type": "date"}},
          "runtime": {"day": {"type": "date", "format": "dd.MM.yyyy"}}}}""");
    Random random = new Random(1);
    CLUSTER.load(
        VIEWS, Items.map(IntStream.range(0, ROWS).boxed().toList(), id -> view(id, random)));
  }

  @AfterAll
  static void delete() {
    WITHOUT_ESQL.close();
    List.of(VIEWS, RANDOM).forEach(CLUSTER::deleteIndex);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          41  | url, count(*) AS n                | GROUP BY 1 ORDER BY n DESC LIMIT 5
          41  | 1, url, count(*) AS n, avg(bytes) | GROUP BY 1, 2 ORDER BY n DESC LIMIT 3 OFFSET 4
          41  | url, count(*) AS n                | GROUP BY 1 HAVING n > 5 ORDER BY n DESC LIMIT 5
          41  | url, count(*) AS n                | GROUP BY 1 ORDER BY n, url DESC LIMIT 5
          41  | ip, sum(bytes) AS total           | GROUP BY 1 ORDER BY total DESC LIMIT 5
          41  | url, avg(bytes) AS mean           | GROUP BY 1 ORDER BY mean LIMIT 5
          41  | url, max(t) AS latest, count(*)   | GROUP BY 1 ORDER BY latest DESC LIMIT 5
          41  | url, count(*) FILTER (bytes > 9) n| GROUP BY 1 ORDER BY n DESC LIMIT 5
          200 | phrase, count(*) AS n             | GROUP BY 1 ORDER BY n DESC LIMIT 5
          41  | url, count(*)                     | GROUP BY 1 HAVING count(*) >= 60
          41  | url, min(t)                       | GROUP BY 1 HAVING min(t) < '2026-01-01 00:00:09'
          5   | url, sum(bytes)                   | GROUP BY 1 ORDER BY url DESC NULLS FIRST LIMIT 5
          7   | url, ip, count(*)                 | GROUP BY 1, 2 ORDER BY ip, url DESC LIMIT 7
          400 | url, ip, count(*) AS n            | GROUP BY 1, 2 ORDER BY n DESC LIMIT 3
          400 | day, ip, count(*) AS n            | GROUP BY 1, 2 ORDER BY n DESC LIMIT 3
          400 | url, ip, sum(bytes) AS total      | GROUP BY 1, 2 ORDER BY total DESC LIMIT 3
          400 | url, minute(t) // 30, count(*) n  | GROUP BY 1, 2 HAVING n > 300
          """)
  void fewGroupsAreFetched(int mostRows, String columns, String clauses) {
    String sql = "SELECT " + columns + " FROM top_views " + clauses;
    assertThat(fetched(flatql, sql)).isLessThanOrEqualTo(mostRows);
    assertThat(fetched(flatql, sql)).isLessThanOrEqualTo(mostRows);
  }

  @Test
  void aWarmRankingIsOneSearch() {
    String sql =
        "SELECT url, count(*) FROM top_views WHERE bytes > ? GROUP BY 1 ORDER BY 2 DESC LIMIT 5";
    FlatQL warm = FlatQL.builder(CLUSTER.newClient()).pageRows(256).build();
    warm.query(sql, 500);
    Explain.Fetch fetch = warm.query(sql, 501).explain().fetch(VIEWS);
    assertThat(fetch.requests()).singleElement().extracting(Explain.Request::count).isEqualTo(1);
    assertThat(fetch.pushed()).contains("top 5 groups by count(*) DESC");
  }

  /** A shard whose list ends at a count of 1 makes the cluster report an error for every bucket. */
  @Test
  void aWarmRankingThatCannotBeProvenIsOneRequestToo() {
    String sql =
        "SELECT url, count(*) FROM top_views WHERE bytes > ? GROUP BY 1 ORDER BY 2 DESC LIMIT 5";
    FlatQL warm = FlatQL.builder(CLUSTER.newClient()).pageRows(256).build();
    warm.query(sql, 1);
    Explain.Fetch fetch = warm.query(sql, 2).explain().fetch(VIEWS);
    assertThat(fetch.requests()).singleElement().extracting(Explain.Request::count).isEqualTo(1);
    assertThat(fetch.rows()).isEqualTo(5);
  }

  @Test
  void anyGroupsAreWhole() {
    String sql = "SELECT url, ip, count(*), sum(bytes) FROM top_views GROUP BY 1, 2";
    QueryResult some = flatql.query(sql + " LIMIT 6");
    assertThat(some.explain().fetch(VIEWS).rows()).isEqualTo(6);
    assertThat(some.rows()).hasSize(6).isSubsetOf(flatql.query(sql).rows());
    assertThat(some.explain().toVerboseString()).contains("terminate_after");
  }

  @ParameterizedTest
  @CsvSource({"t, 20", "url, 300", "phrase, 9"})
  void anyGroupsAreWholeWhateverTheSampleHolds(String key, int limit) {
    String sql = "SELECT " + key + ", count(*), min(bytes) FROM top_views GROUP BY 1";
    assertThat(flatql.query(sql + " LIMIT " + limit).rows())
        .hasSize(limit)
        .isSubsetOf(flatql.query(sql).rows());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bytes > 500, t, count(*) AS n FROM % GROUP BY 1, 2 ORDER BY n DESC LIMIT 3",
        "url, t, count(*) AS n FROM % GROUP BY 1, 2 ORDER BY n DESC LIMIT 3",
        "url, count(DISTINCT t) AS n FROM % GROUP BY 1 ORDER BY n DESC LIMIT 20"
      })
  void heavyValuesWithManyGroupsAreLeftToEsql(String rest) {
    String sql = "SELECT " + rest.replace("%", VIEWS);
    assertThat(fetched(flatql, sql)).isLessThan(ROWS / 10);
    assertThat(fetched(flatql, sql)).isLessThanOrEqualTo(20);
  }

  /** Tiny pages make the shards cut their lists, so that many rankings are wrong or unproven. */
  @Test
  void noRankingIsTrustedWithoutItsProof() {
    CLUSTER.createIndex(
        RANDOM,
        """
        {"settings": {"number_of_shards": 4},
         "mappings": {"properties": {"a": {"type": "keyword", "ignore_above": 3}}}}""");
    Random random = new Random(2);
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int id = 0; id < 1_500; id++) {
      Map<String, Object> row = new HashMap<>();
      row.put("a", "a" + (int) Math.pow(110, Math.sqrt(random.nextDouble())));
      row.put("b", (int) Math.pow(300, random.nextDouble()));
      row.put("c", random.nextInt(150));
      row.put("v", random.nextInt(40) - 5);
      row.put("w", random.nextInt(9));
      row.keySet().removeIf(name -> random.nextInt(12) == 0);
      rows.add(row);
    }
    CLUSTER.load(RANDOM, rows);
    List<String> keys = List.of("a", "b", "c", "a, b", "b, c", "b, w");
    List<String> measures =
        List.of(
            "count(*)",
            "count(v)",
            "sum(v)",
            "sum(w)",
            "max(v)",
            "min(v)",
            "avg(v)",
            "count(DISTINCT w)");
    ElasticsearchClient searchesOnly = WITHOUT_ESQL.newClient();
    int proven = 0;
    for (int i = 0; i < Integer.getInteger("flatql.statements", 60); i++) {
      String end =
          random.nextInt(4) == 0
              ? "HAVING m "
                  + List.of(">", ">=", "<", "=").get(random.nextInt(4))
                  + " "
                  + random.nextInt(35)
              : "ORDER BY m "
                  + (random.nextInt(4) == 0 ? "ASC" : "DESC")
                  + " LIMIT "
                  + (1 + random.nextInt(6));
      String sql =
          "SELECT %s, %s AS m, count(*) FROM top_random WHERE c IS DISTINCT FROM %d GROUP BY ALL %s"
              .formatted(keys.get(random.nextInt(6)), measures.get(random.nextInt(8)), i, end);
      FlatQL tiny =
          FlatQL.builder(i % 4 == 0 ? CLUSTER.client() : searchesOnly)
              .pageRows(8 << random.nextInt(3))
              .build();
      QueryResult result = tiny.query(sql);
      QueryResult plain = FlatQL.builder(CLUSTER.client()).pushdown(false).build().query(sql);
      boolean isOrdered = end.startsWith("ORDER");
      assertThat(Answers.of(result, isOrdered)).as(sql).isEqualTo(Answers.of(plain, isOrdered));
      proven += result.explain().fetch(RANDOM).pushed().toString().contains("groups") ? 1 : 0;
    }
    assertThat(proven).isGreaterThan(5);
  }

  private static Map<String, Object> view(int id, Random random) {
    int rank = (int) Math.pow(2_000, random.nextDouble());
    Map<String, Object> view = new HashMap<>();
    view.put("url", id % 200 == 0 ? null : "/page" + rank);
    view.put("phrase", id % 100 == 0 ? "a long phrase " + id % 7 : "p" + rank);
    int user = rank + random.nextInt(3);
    view.put("ip", "10.0." + user / 256 + "." + user % 256);
    view.put("t", Instant.parse("2026-01-01T00:00:00Z").plusSeconds(id).toString());
    view.put("day", "01.02." + (1_900 + rank));
    view.put("bytes", random.nextInt(1_000));
    return view;
  }
}
