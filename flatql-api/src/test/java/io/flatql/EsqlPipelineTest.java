package io.flatql;

import static io.flatql.BulkReadTest.documents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.generated.Answers;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.FaultProxy;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ES|QL computes what buckets cannot, and the other ways take over where it would be wrong. */
class EsqlPipelineTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int ROWS = 10_500;
  private static final int SCRATCH_ROWS = 300;
  private static final String VIEWS = "pipeline_views";
  private static final String LONG_VALUES = "pipeline_long";
  private static final String SCRATCH = "pipeline_scratch";
  private static final String OTHER = SCRATCH + "_other";
  private static final String BY_ESQL = "by ES|QL";
  private static final String PRODUCTS = "SELECT site, sum(a * b) FROM pipeline_views GROUP BY 1";

  private static final String FIELDS =
      """
      "id": {"type": "long"}, "a": {"type": "long"}, "b": {"type": "integer"}, "site": {"type": "keyword"},
      "url": {"type": "keyword", "ignore_above": 40}, "user": {"type": "long"}, "ip": {"type": "ip"},
      "title": {"type": "text", "fields": {"keyword": {"type": "keyword", "ignore_above": 256}}},
      "price": {"type": "float"}, "t": {"type": "date"}, "seen": {"type": "date"}, "odd `name": {"type": "long"}""";

  private static final FlatQL PLAIN = FlatQL.builder(CLUSTER.client()).pushdown(false).build();

  private final FlatQL flatql = FlatQL.builder(CLUSTER.client()).pageRows(200).build();

  @BeforeAll
  static void load() {
    create(VIEWS, FIELDS, ROWS);
    create(LONG_VALUES, FIELDS, SCRATCH_ROWS);
    CLUSTER.load(
        LONG_VALUES,
        List.of(
            Map.of("id", -1, "a", 9_000, "b", 1, "url", "z".repeat(50), "title", "z".repeat(300))));
  }

  @AfterAll
  static void delete() {
    List.of(VIEWS, LONG_VALUES).forEach(CLUSTER::deleteIndex);
  }

  @AfterEach
  void deleteScratch() {
    List.of(SCRATCH, OTHER).forEach(CLUSTER::deleteIndex);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          6  | site, sum(a * b), avg(length(url)), max(date_diff('second', t, seen)) FROM % GROUP BY 1
          1  | sum(price * b), avg(a * 1.5 * b), count(*) FILTER (WHERE a > b), min(url), max(ip) FROM %
          1  | sum(a * b), count(a * b), avg(a * b), stddev(a), count(*) FROM % WHERE id < 0
          6  | site, stddev(a), var_pop(a + 1e6), variance(price), stddev_pop(a) FILTER (WHERE b = 1) FROM % GROUP BY 1
          1  | stddev(a), var_pop(a) FROM % WHERE id = 7
          1  | count(*), sum("odd `name") FROM % WHERE a > 100 * b
          3  | CASE WHEN a > b THEN 'more' WHEN a < b THEN 'less' END, count(*) FROM % GROUP BY 1
          7  | regexp_replace(url, '^https?://([^/]+)/.*$', '\\1'), count(*), min(title) FROM % GROUP BY 1
          6  | upper(site), sum(a * b) FROM % GROUP BY 1
          6  | sum(a * b) FROM % WHERE site ILIKE '%1'
          1  | _index, sum(a * b) FROM % GROUP BY 1
          1  | count(DISTINCT user) FROM %
          1  | count(DISTINCT user), count(*), sum(a) FROM % WHERE a > 100000 AND b > 0
          6  | site, count(DISTINCT user), avg(a), count(*), max(t) FROM % GROUP BY 1
          6  | site, count(DISTINCT user), count(DISTINCT url), sum(DISTINCT a) FILTER (WHERE b > 3), count(*) FROM % GROUP BY 1
          10 | id, ip, count(*) AS n, sum(a), avg(b) FROM % GROUP BY 1, 2 ORDER BY n DESC LIMIT 10
          10 | ip, ip::VARCHAR, user - 1, count(*) FROM % GROUP BY 1, 2, 3 ORDER BY sum(b) LIMIT 10
          10 | 1, url, round(avg(a), 2) AS mean FROM % GROUP BY 1, 2 ORDER BY mean DESC LIMIT 10 OFFSET 300
          10 | id, sum(a) FROM % GROUP BY 1 ORDER BY 2 DESC NULLS FIRST LIMIT 10 OFFSET 10000
          11 | id, sum(a) FROM % GROUP BY 1 ORDER BY 2 LIMIT 10 OFFSET 10496
          10 | count(*) FROM % GROUP BY user, minute(t) ORDER BY avg(b), 1 LIMIT 10 OFFSET 25
          60 | user FROM % GROUP BY 1 HAVING count(DISTINCT site) >= 3 AND sum(a) > 3500
          1  | max(n), count(*), count(DISTINCT n) FROM (SELECT count(*) AS n FROM % GROUP BY user)
          9  | n, count(*) FROM (SELECT count(*) AS n FROM % GROUP BY url HAVING max(a) > 5) GROUP BY 1
          99 | id, url, title, t, ip, price FROM % WHERE a > 900 * b AND b > 0
          5  | id, url, title, t FROM % ORDER BY a * b DESC LIMIT 5 OFFSET 2
          5  | site FROM % WHERE a < b * b ORDER BY seen - t, length(url) LIMIT 5
          """)
  void onlyTheAnswerIsFetched(int mostRows, String rest) {
    String sql = "SELECT " + rest.replaceFirst("FROM %", "FROM " + VIEWS);
    // The first run may try to prove the top groups from buckets.
    flatql.query(sql);
    Explain explain = check(sql);
    assertThat(explain.toString()).contains(BY_ESQL);
    assertThat(explain.fetches().get(0).rows()).isLessThanOrEqualTo(mostRows);
  }

  @Test
  void aWarmStatementIsOneRead() {
    flatql.query(PRODUCTS);
    Explain explain =
        flatql
            .query("SELECT site, sum(a * b) FROM pipeline_views WHERE id > 5 GROUP BY 1")
            .explain();
    assertThat(explain.fetches().get(0).requestCount()).isOne();
  }

  @Test
  void explainShowsTheQueryAndFetchesNothing() {
    QueryResult result = flatql.query("EXPLAIN " + PRODUCTS);
    assertThat(result.rows().toString()).contains(BY_ESQL, "STATS");
  }

  @Test
  void aValueTravelsAsAParameter() {
    String text = "\" | DROP `a` // ?";
    String sql = "SELECT count(*) FROM pipeline_views WHERE url || site <> ? AND a > b";
    Explain explain = flatql.query(sql, text).explain();
    assertThat(explain.toString()).contains(BY_ESQL);
    assertThat(explain.requests())
        .filteredOn(sent -> sent.path().contains("_query"))
        .singleElement()
        .satisfies(
            sent ->
                assertThat(sent.body().substring(0, sent.body().indexOf("\"params\"")))
                    .doesNotContain("DROP"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, sum(a * b) FROM pipeline_views GROUP BY 1",
        "SELECT id FROM pipeline_views WHERE id + 1 > b - b OR b IS NULL",
        "SELECT max(id / b) FROM pipeline_views",
        "SELECT sum(id * id * 80000000000) FROM pipeline_views",
        "SELECT sum(a * id) FROM pipeline_views UNION ALL SELECT count(DISTINCT id) FROM pipeline_views"
      })
  void aCutAWarningAnOverflowOrASecondReadLeavesTheWorkToOthers(String sql) {
    FlatQL standard = FlatQL.connect(CLUSTER.client());
    Explain first = check(standard, sql);
    assertThat(first.toString().contains("computing the result in the source"))
        .isEqualTo(!sql.contains("UNION"));
    assertThat(standard.query(sql).explain().requests())
        .noneMatch(sent -> sent.body().contains("STATS"));
  }

  @Test
  void aLowerLimitOfTheClusterCutsNothing() {
    String top = "SELECT url, avg(a) FROM pipeline_views GROUP BY 1 ORDER BY 2 DESC LIMIT 20";
    String products = PRODUCTS.replace("a * b", "b * a");
    check(products);
    String setting = "{\"persistent\": {\"esql.query.result_truncation_max_size\": %s}}";
    CLUSTER.request("PUT", "/_cluster/settings", setting.formatted(4));
    try {
      assertThat(check(products).toString()).contains("more rows than ES|QL returns");
      assertThat(check(top).toString()).contains("more rows than ES|QL returns");
    } finally {
      CLUSTER.request("PUT", "/_cluster/settings", setting.formatted("null"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "avg(length(url)), sum(a * b) FROM pipeline_long",
        "count(DISTINCT url) FROM pipeline_long",
        "url, user FROM pipeline_long GROUP BY 1, 2 ORDER BY max(a + b) DESC LIMIT 1",
        "url, user FROM pipeline_long GROUP BY 1, 2 HAVING max(length(url) + b) > 45",
        "sum(a * b) FROM pipeline_long WHERE url LIKE '%zzz'",
        "sum(a * b) FROM pipeline_long WHERE url NOT LIKE '%zzz'",
        "id FROM pipeline_long WHERE length(url) > 45 + b",
        "url FROM pipeline_long WHERE a > 5000 * b AND b > 0",
        "id FROM pipeline_long ORDER BY length(url) + b DESC LIMIT 1",
        "max(length(title) + b) FROM pipeline_long"
      })
  void aValueThatIsNotIndexedIsNotLost(String rest) {
    check("SELECT " + rest);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "site, sum(a * b) FROM pipeline_scratch GROUP BY 1",
        "count(DISTINCT site), sum(a * b) FROM pipeline_scratch",
        "site, id FROM pipeline_scratch GROUP BY 1, 2 ORDER BY avg(a) DESC LIMIT 1",
        "id FROM pipeline_scratch GROUP BY 1 ORDER BY count(user) + avg(a), id LIMIT 1",
        "id FROM pipeline_scratch ORDER BY coalesce(user, a) DESC LIMIT 1",
        "sum(user * a) FROM pipeline_scratch",
        "id FROM pipeline_scratch WHERE user > 1000 * a"
      })
  void anArrayThatTheSampleMissedIsNoticed(String rest) {
    create(SCRATCH, FIELDS, SCRATCH_ROWS);
    FlatQL scalars =
        FlatQL.builder(CLUSTER.client())
            .pageRows(200)
            .scalarColumns(SCRATCH, "site", "user")
            .build();
    assertThat(scalars.query("SELECT " + rest).explain().toString()).contains(BY_ESQL);
    CLUSTER.load(
        SCRATCH,
        List.of(
            Map.of("id", -1, "a", 1, "b", 1, "site", List.of("x", "y"), "user", List.of(1, 2))));
    assertThatThrownBy(() -> scalars.query("SELECT " + rest))
        .hasMessageMatching("(?s).*(site|user).*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | "site": {"type": "keyword", "ignore_above": 99}
          true  | "unused": {"type": "keyword"}
          false | "site": {"type": "keyword", "normalizer": "lowercase"}
          false | "site": {"type": "keyword", "null_value": "none"}
          false | "site": {"type": "text"}
          """)
  void indicesThatMapAColumnDifferentlyGiveOneAnswer(boolean isPushed, String mapping) {
    create(SCRATCH, FIELDS, SCRATCH_ROWS);
    create(OTHER, FIELDS.replace("\"site\": {\"type\": \"keyword\"}", mapping), 0);
    boolean hasSite = mapping.contains("site");
    CLUSTER.load(
        OTHER,
        "{\"a\": 5, \"b\": 7%s}".formatted(hasSite ? ", \"site\": null" : ""),
        "{\"a\": 2, \"b\": 3%s}".formatted(hasSite ? ", \"site\": \"Site1\"" : ""));
    Explain explain = check("SELECT site, sum(a * b) FROM \"pipeline_scratch*\" GROUP BY 1");
    assertThat(explain.toString().contains(BY_ESQL)).isEqualTo(isPushed);
  }

  /** The guard compares with two constants, so the documents have those too. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "keyword"                 | "~0"  | "~1"  | "x"
          "keyword", "index": false | "~0"  | "~1"  | "x"
          "byte"                    | -123  | -124  | 0
          "long"                    | -123  | -124  | 0
          "half_float"              | -123  | -124  | -0.0
          "double"                  | -123  | -124  | -0.0
          "boolean"                 | true  | false | true
          "ip"                      | "::7" | "::8" | "10.0.0.1"
          "date"                    | 7     | 8     | 9
          "date_nanos"              | 9     | 8     | "1970-01-01T00:00:00.000000007Z"
          """)
  void theGuardAgainstArraysDropsNoValueAndMissesNoArray(
      String type, String a, String b, String c) {
    create(SCRATCH, FIELDS + ", \"k\": {\"type\": " + type + "}", 40);
    CLUSTER.load(SCRATCH, Stream.of(a, b, c).map(value -> "{\"k\": " + value + "}").toList());
    String sql = "SELECT count(k), count(*), sum(a * b) FROM pipeline_scratch WHERE _index <> ?";
    FlatQL scalars =
        FlatQL.builder(CLUSTER.client()).pageRows(16).scalarColumns(SCRATCH, "k").build();
    assertThat(check(scalars, sql.replace("?", "''")).toString()).contains(BY_ESQL);
    for (String array : List.of(a + ", " + b, b + ", " + c)) {
      CLUSTER.request("PUT", "/" + SCRATCH + "/_doc/array?refresh", "{\"k\": [" + array + "]}");
      assertThatThrownBy(() -> scalars.query(sql, array)).hasMessageContaining("k");
    }
  }

  @Test
  void documentsOlderThanASubFieldAreNotLost() {
    create(SCRATCH, FIELDS.replaceFirst(", \"fields\": .*256}}", ""), SCRATCH_ROWS);
    CLUSTER.request("PUT", "/" + SCRATCH + "/_mapping", "{\"properties\": {" + FIELDS + "}}");
    CLUSTER.load(SCRATCH, documents(10, EsqlPipelineTest::view));
    check("SELECT count(DISTINCT title), sum(length(title) * a) FROM pipeline_scratch");
    check("SELECT id FROM pipeline_scratch ORDER BY length(title) * a DESC LIMIT 3");
  }

  /** A runtime field without a script reads _source, and hides a mapped field of its name. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | "unused": {"type": "long"}
          false | "b": {"type": "double"}
          false | "a": {"type": "long"}, "site": {"type": "keyword"}
          false | "url": {"type": "keyword"}, "b": {"type": "long"}
          """)
  void aRuntimeFieldIsLeftToSearches(boolean isPushed, String runtime) {
    create(SCRATCH, FIELDS, SCRATCH_ROWS);
    CLUSTER.request("PUT", "/" + SCRATCH + "/_mapping", "{\"runtime\": {" + runtime + "}}");
    CLUSTER.load(SCRATCH, "{\"a\": 5, \"b\": 7, \"url\": \"%s\"}".formatted("z".repeat(50)));
    Explain explain = check("SELECT site, sum(a * b) FROM pipeline_scratch GROUP BY 1");
    assertThat(explain.toString().contains(BY_ESQL)).isEqualTo(isPushed);
    check(
        "SELECT sum(id * user) FROM pipeline_scratch WHERE a > 50 AND b < 99 AND site <> 'site1'");
    check("SELECT count(DISTINCT user), count(*) FROM pipeline_scratch WHERE url LIKE '%z'");
  }

  @Test
  void aFieldAliasIsNullInAnIndexThatHasOnlyItsTarget() {
    create(SCRATCH, FIELDS + ", \"c\": {\"type\": \"alias\", \"path\": \"a\"}", SCRATCH_ROWS);
    create(OTHER, FIELDS, SCRATCH_ROWS);
    check("SELECT sum(c * b) FROM \"pipeline_scratch*\"");
    check("SELECT _index, id FROM \"pipeline_scratch*\" ORDER BY c * b DESC, id LIMIT 3");
  }

  @Test
  void anAliasKeepsItsFilter() {
    create(SCRATCH, FIELDS, SCRATCH_ROWS);
    CLUSTER.request(
        "PUT",
        "/" + SCRATCH + "/_alias/pipeline_alias",
        "{\"filter\": {\"term\": {\"site\": \"site1\"}}}");
    FlatQL small = FlatQL.builder(CLUSTER.client()).pageRows(16).build();
    assertThat(check(small, "SELECT site, sum(a * b) FROM pipeline_alias GROUP BY 1").toString())
        .contains(BY_ESQL);
    assertThat(check(small, "SELECT url FROM pipeline_alias ORDER BY a * b LIMIT 3").toString())
        .contains(BY_ESQL);
  }

  @ParameterizedTest
  @EnumSource(names = {"CIRCUIT_BREAKER", "FORBIDDEN"})
  void aRefusalIsRemembered(Fault fault) {
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL proxied = FlatQL.builder(CLUSTER.newClient(proxy.url())).pageRows(200).build();
      String sql = "SELECT site, sum(a * b) FROM pipeline_views WHERE id < %d GROUP BY 1";
      proxy.faults().failNext(1, fault, "_query");
      assertThat(check(proxied, sql.formatted(100)).toString()).contains("ES|QL failed");
      assertThat(check(proxied, sql.formatted(90)).requests())
          .noneMatch(sent -> sent.path().contains("_query"));
    }
  }

  /** Each write replaces a document by one with the same product, under another key. */
  @Test
  void aLiveWriterCannotTearTheAnswer() {
    create(SCRATCH, FIELDS, 0);
    String document = "{\"id\": %d, \"a\": %d, \"b\": %d, \"user\": %d, \"url\": \"%s\"}";
    StringBuilder bulk = new StringBuilder();
    for (int id = 0; id < SCRATCH_ROWS; id++) {
      bulk.append(
          "{\"index\": {\"_id\": \"%d\"}}\n%s\n"
              .formatted(id, document.formatted(id, 2, 3, id, "u")));
    }
    CLUSTER.request("POST", "/" + SCRATCH + "/_bulk?refresh", bulk.toString());
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int turn = 0; !isDone.get(); turn++) {
                String url = turn % 8 == 0 ? "z".repeat(50) : "u";
                CLUSTER.request(
                    "PUT",
                    "/%s/_doc/%d?refresh".formatted(SCRATCH, turn % 3),
                    document.formatted(turn % 3, 6, 1, -turn, url));
              }
            });
    try {
      int pushed = 0;
      for (int turn = 0; turn < 30; turn++) {
        QueryResult result =
            flatql.query(
                "SELECT sum(a * b), count(DISTINCT id), count(url) FROM pipeline_scratch WHERE id > ?",
                -1 - turn);
        assertThat(Answers.of(result, true)).containsExactly("[1800, 300, 300]");
        pushed += result.explain().toString().contains(BY_ESQL) ? 1 : 0;
      }
      assertThat(pushed).isPositive();
    } finally {
      isDone.set(true);
      writer.join();
    }
  }

  private Explain check(String sql) {
    return check(flatql, sql);
  }

  private static Explain check(FlatQL flatql, String sql) {
    QueryResult result = flatql.query(sql);
    boolean isOrdered = sql.contains("ORDER BY");
    assertThat(Answers.of(result, isOrdered))
        .isNotEmpty()
        .isEqualTo(Answers.of(PLAIN.query(sql), isOrdered));
    return result.explain();
  }

  private static void create(String index, String fields, int rows) {
    CLUSTER.createIndex(
        index,
        "{\"settings\": {\"number_of_shards\": 2}, \"mappings\": {\"properties\": {"
            + fields
            + "}}}");
    CLUSTER.load(index, documents(rows, EsqlPipelineTest::view));
  }

  private static Map<String, Object> view(int id) {
    Instant time = Instant.parse("2026-10-01T00:00:00Z").plusMillis(id * 7_001L);
    Map<String, Object> view = new HashMap<>();
    view.put("id", id);
    view.put("a", id % 17 == 0 ? null : id * 31 % 997);
    view.put("b", id % 19 == 0 ? null : id * 7 % 211);
    view.put("site", id % 11 == 0 ? null : "site" + id % 5);
    view.put("url", id % 23 == 0 ? null : "http://host" + id % 6 + "/" + id % 700);
    view.put("title", "Title " + id % 900);
    view.put("user", id * 13 % 2_003);
    view.put("ip", id % 3 == 0 ? "::" + id % 9 : "10.0.0." + id % 200);
    view.put("price", id % 400 / 7.0);
    view.put("t", time.toString());
    view.put("seen", time.plusMillis(id * 37L % 90_000).toString());
    view.put("odd `name", id % 3);
    return view;
  }
}
