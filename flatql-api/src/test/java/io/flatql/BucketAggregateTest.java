package io.flatql;

import static io.flatql.BulkReadTest.documents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flatql.generated.Answers;
import io.flatql.testkit.TestCluster;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates come back as buckets, and give the answer that the fetched rows do. */
class BucketAggregateTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int ROWS = 3_000;
  private static final String EVENTS = "buckets_events";
  private static final String MANY = "buckets_many";
  private static final String SCRATCH = "buckets_scratch";
  private static final String OTHER = SCRATCH + "_other";
  private static final Instant START = Instant.parse("2026-10-20T00:00:00Z");

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        EVENTS,
        """
        {"settings": {"number_of_shards": 2}, "mappings": {"properties": {
          "t": {"type": "date"}, "nanos": {"type": "date_nanos"}, "ip": {"type": "ip"},
          "host": {"type": "keyword"}, "path": {"type": "keyword", "ignore_above": 20},
          "message": {"type": "text"}, "labels": {"type": "flattened"},
          "status": {"type": "short"}, "bytes": {"type": "integer"}, "delta": {"type": "integer"},
          "took": {"type": "long"}, "hash": {"type": "long"}, "share": {"type": "double"}}}}""");
    CLUSTER.load(EVENTS, documents(ROWS, BucketAggregateTest::event));
    // One shard, since the memory of several would depend on how their searches overlap.
    CLUSTER.createIndex(MANY, "{}");
    CLUSTER.load(MANY, documents(20_000, n -> Map.of("n", n, "v", n % 7, "w", n % 11)));
  }

  @AfterAll
  static void delete() {
    List.of(EVENTS, MANY, SCRATCH, OTHER).forEach(CLUSTER::deleteIndex);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          8   | ip
          1   | _index
          4   | labels.env
          60  | host, status, labels.env
          15  | date_trunc('day', nanos)
          16  | date_trunc('day', t AT TIME ZONE 'Europe/Berlin')
          3   | date_trunc('month', t AT TIME ZONE 'Asia/Kathmandu')
          4   | date_trunc('week', t AT TIME ZONE 'America/New_York')
          16  | (t AT TIME ZONE 'Asia/Kolkata')::DATE
          680 | hour(t AT TIME ZONE 'Asia/Kolkata')
          340 | hour(t AT TIME ZONE 'Europe/Berlin'), isodow(t)
          340 | isodow(t), hour(t)
          3   | year(t), monthname(t)
          4   | date_trunc('week', t + INTERVAL 1 DAY) - INTERVAL 1 DAY
          16  | date_trunc('month', t - INTERVAL 90 MINUTES)
          50  | time_bucket(INTERVAL 7 HOURS, t, INTERVAL 5 MINUTES)
          16  | time_bucket(INTERVAL 2 DAYS, t, 'Europe/Berlin')
          9   | time_bucket(INTERVAL 2 DAYS, t, TIMESTAMP '2020-01-01 03:00:00')
          3   | strftime(t, '%Y-%m')
          80  | strftime(t, '%a'), host
          58  | floor(epoch(t) / 21600) * 21600
          15  | epoch_ms(t) // 86400000
          4   | status // 100
          11  | bytes // 100 * 100
          11  | bytes - bytes % 100
          12  | ceil(bytes / 100)
          12  | round(bytes, -2)
          11  | floor(share / 0.125)
          201 | delta // 10
          22  | floor(delta / 10)
          3   | bytes > 500
          2   | floor(log10(took))
          12  | host, message IS NULL
          3   | CASE WHEN bytes < 10 THEN 'small' WHEN bytes < 500 THEN 'middle' ELSE 'large' END
          30  | CASE WHEN status >= 500 THEN date_trunc('day', t) END
          3   | cidr_match(ip, '10.0.0.0/30')
          5   | host, upper(host)
          """)
  void keysAreComputedFromBuckets(int mostRows, String keys) {
    String sql = "SELECT " + keys + ", count(*), sum(bytes) FROM buckets_events GROUP BY ALL";
    assertThat(fetched(flatql, sql)).isLessThanOrEqualTo(mostRows);
    // The second time, several keys go by nested aggregations.
    assertThat(fetched(flatql, sql)).isLessThanOrEqualTo(mostRows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1  | count(message), count(ip), count(*) FROM buckets_events
          1  | min(t), max(t), max(share) FROM buckets_events
          5  | host, avg(hash), avg(took) FROM buckets_events GROUP BY 1
          5  | host, min(nanos), max(nanos), avg(delta) FROM buckets_events GROUP BY 1
          5  | host, min(hash), max(hash) FROM buckets_events GROUP BY 1
          20 | sum(took) FROM buckets_events
          1  | count(*) FILTER (status >= 500), sum(bytes) FILTER (host = 'host1') FROM buckets_events
          5  | host, min(ip), max(labels.env), min(t) FILTER (bytes > 9) FROM buckets_events GROUP BY 1
          11 | floor(log2(bytes)), count(*) FROM buckets_events WHERE bytes > 0 GROUP BY 1
          5  | tag, count(*), sum(bytes) FROM buckets_events, UNNEST(tags) u(tag) GROUP BY 1
          25 | upper(tag), host, count(*) FROM buckets_events, UNNEST(tags) u(tag) WHERE tag <> 't1' GROUP BY ALL
          5  | sum(size), count(DISTINCT size) FROM buckets_events, UNNEST(sizes) u(size)
          2  | tag, count(*) FROM buckets_events, UNNEST(list_distinct(repeats)) u(tag) GROUP BY 1
          9  | path, count(*), max(t) FROM buckets_events GROUP BY 1
          35 | host, count(*) FROM buckets_events WHERE status = 200 OR message = 'rare words' GROUP BY 1
          """)
  void measuresStayInTheClusterPastTheirGuards(int mostRows, String statement) {
    assertThat(fetched(smallPages(), "SELECT " + statement)).isLessThanOrEqualTo(mostRows);
    assertThat(flatql.query("EXPLAIN SELECT " + statement).one().getString(0)).contains("pushed: ");
  }

  @Test
  void aValueThatAListRepeatsIsCountedEachTime() {
    String sql = "SELECT x, count(*), sum(bytes) FROM buckets_events, UNNEST(%s) u(x) GROUP BY 1";
    assertThat(fetched(flatql, sql.formatted("repeats"))).isEqualTo(2);
    assertThat(fetched(flatql, sql.formatted("repeatedSizes"))).isGreaterThan(ROWS / 2);
  }

  @Test
  void aNumberInAListOfKeywordsKeepsItsSpelling() {
    CLUSTER.createIndex(
        SCRATCH, "{\"mappings\": {\"properties\": {\"k\": {\"type\": \"keyword\"}}}}");
    CLUSTER.request("POST", "/" + SCRATCH + "/_doc?refresh=true", "{\"k\": [1.50, \"a\", \"a\"]}");
    fetched(flatql, "SELECT x, count(*) FROM buckets_scratch, UNNEST(k) u(x) GROUP BY 1");
  }

  @Test
  void theClusterEstimatesWhatIsAskedForAsAnEstimate() {
    String sql = "SELECT host, %s, %s, avg(bytes) FROM buckets_events GROUP BY 1 ORDER BY 1";
    QueryResult exact =
        flatql.query(sql.formatted("count(DISTINCT delta)", "quantile_disc(bytes, 0.9)"));
    QueryResult estimated =
        flatql.query(sql.formatted("uniq(delta)", "approx_quantile(bytes, 0.9)"));

    assertThat(estimated.explain().fetch(EVENTS).rows()).isEqualTo(5);
    assertThat(estimated.explain().fetch(EVENTS).notes())
        .anyMatch(note -> note.contains("estimate"));
    for (int i = 0; i < 5; i++) {
      Row row = estimated.rows().get(i);
      assertThat(row.getLong(1)).isCloseTo(exact.rows().get(i).getLong(1), within(2L));
      assertThat(row.getLong(2)).isCloseTo(exact.rows().get(i).getLong(2), within(20L));
      assertThat(row.get(3)).isEqualTo(exact.rows().get(i).get(3));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "approx_count_distinct(path) FROM buckets_events",
        "approx_count_distinct(host), count(*) FROM buckets_events WHERE bytes < 0",
        "approx_quantile(bytes, 0.5) FROM buckets_events WHERE bytes < 0",
        "hour(t), approx_count_distinct(delta) FROM buckets_events GROUP BY 1",
        "uniq(host) OVER (), uniqIf(ip, bytes > 5) FROM buckets_events GROUP BY host"
      })
  void anEstimateThatTheClusterCannotMakeWholeIsExact(String statement) {
    fetched(flatql, "SELECT " + statement);
  }

  @Test
  void manyGroupsComeByRangesOfAKey() {
    FlatQL small = smallPages();
    String sql =
        "SELECT bytes // 20, host, count(*) FROM buckets_events WHERE status <> ? GROUP BY ALL";
    for (int status = 1; status <= 2; status++) {
      String statement = sql.replace("?", "" + status);
      assertThat(fetched(small, statement)).isLessThan(ROWS / 8);
      assertThat(small.query(statement).explain().toVerboseString()).contains("\"gte\"");
    }
  }

  @Test
  void aMeanOfLongsThatCancelIsExact() {
    CLUSTER.createIndex(SCRATCH, "{}");
    CLUSTER.load(SCRATCH, List.of(Map.of("v", (1L << 62) + 1), Map.of("v", -(1L << 62))));
    assertThat(flatql.query("SELECT avg(v) FROM buckets_scratch").one().get(0)).isEqualTo(0.5);
  }

  @Test
  void aDocCountFieldInflatesNothing() {
    CLUSTER.createIndex(SCRATCH, "{}");
    CLUSTER.load(
        SCRATCH, documents(300, id -> Map.of("k", id % 3, "v", id, "_doc_count", 1 + id % 2)));
    assertThat(fetched(flatql, "SELECT k, count(*), max(v) FROM buckets_scratch GROUP BY k"))
        .isEqualTo(3);
    assertThat(fetched(flatql, "SELECT count(v) FROM buckets_scratch")).isEqualTo(1);
  }

  @Test
  void indicesThatMapAFieldDifferentlyAreAggregatedApart() {
    String mapping = "{\"mappings\": {\"properties\": {\"k\": {\"type\": \"%s\"}}}}";
    CLUSTER.createIndex(SCRATCH, mapping.formatted("long"));
    CLUSTER.load(SCRATCH, documents(300, id -> Map.of("k", id % 3)));
    for (String type : List.of("keyword", "text")) {
      CLUSTER.createIndex(OTHER, mapping.formatted(type));
      CLUSTER.load(OTHER, documents(20, id -> Map.of("k", id % 2 == 0 ? "1" : "one")));
      assertThat(fetched(flatql, "SELECT k, count(*) FROM \"buckets_scratch*\" GROUP BY k"))
          .isEqualTo(type.equals("text") ? 23 : 5);
    }
  }

  /**
   * Without the field, an index could take any expression of it. The other indices must as well.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "coalesce(host, 'unknown'), min(bytes) FROM % GROUP BY 1",
        "upper(host), count(*) FROM % GROUP BY 1",
        "count(*) FILTER (WHERE length(host) > 4) FROM %",
        "count(*) FROM % WHERE length(host) > 4"
      })
  void anIndexThatLacksAFieldMakesNoOtherFetchItsRows(String statement) {
    CLUSTER.createIndex(SCRATCH, "{}");
    CLUSTER.load(SCRATCH, documents(500, n -> Map.of("host", "host" + n % 4, "bytes", n)));
    CLUSTER.createIndex(OTHER, "{}");
    CLUSTER.load(OTHER, documents(500, n -> Map.of("bytes", n)));
    String sql = "SELECT " + statement.replace("%", FlatQL.quote(SCRATCH + "*"));
    assertThat(fetched(smallPages(), sql)).isLessThan(12);
  }

  @Test
  void theClustersLimitOnBucketsIsMetOnce() {
    String setting = "{\"persistent\": {\"search.max_buckets\": %s}}";
    FlatQL limited = FlatQL.connect(CLUSTER.newClient());
    CLUSTER.request("PUT", "/_cluster/settings", setting.formatted(50));
    try {
      assertThat(
              fetched(
                  limited,
                  "SELECT delta // 2 > 0, ip, host, status, count(*) FROM buckets_events GROUP BY ALL"))
          .isPositive();
      Explain later =
          limited.query("SELECT delta, count(*) FROM buckets_events GROUP BY 1").explain();
      assertThat(later.requests())
          .allMatch(request -> request.status() != 400 && request.status() != 503);
    } finally {
      CLUSTER.request("PUT", "/_cluster/settings", setting.formatted("null"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          search.max_buckets            | 20    | bytes, count(*) FROM % GROUP BY 1
          search.max_buckets            | 20    | bytes // 5, sum(delta) FROM % GROUP BY 1
          search.max_buckets            | 20    | date_trunc('hour', t), host, count(*) FROM % GROUP BY ALL
          search.max_buckets            | 20    | delta, bytes > 9, count(*) FROM % GROUP BY ALL
          search.max_buckets            | 20    | bytes, count(*) FROM % GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9
          search.max_buckets            | 20    | delta, uniq(host) FROM % GROUP BY 1
          indices.breaker.request.limit | 800kb | n, min(v), sum(w) FROM buckets_many GROUP BY 1
          indices.breaker.request.limit | 800kb | n, v, sum(w), max(n) FROM buckets_many GROUP BY ALL
          indices.breaker.request.limit | 800kb | n, avg(v), max(w) FROM buckets_many GROUP BY 1 ORDER BY 2, 1 LIMIT 9
          indices.breaker.request.limit | 800kb | bytes, uniq(host) FROM % GROUP BY 1
          """)
  void anAggregateThatIsTooLargeForTheClusterIsNotSentAgain(
      String setting, String limit, String statement) {
    String sql = "SELECT " + statement.replace("%", EVENTS);
    String settings = "{\"persistent\": {\"" + setting + "\": %s}}";
    FlatQL limited = FlatQL.connect(CLUSTER.newClient());

    CLUSTER.request("PUT", "/_cluster/settings", settings.formatted('"' + limit + '"'));
    try {
      assertThat(checked(limited, sql).requests()).anyMatch(request -> request.status() >= 400);
      assertThat(checked(limited, sql).requests()).allMatch(request -> request.status() < 400);
    } finally {
      CLUSTER.request("PUT", "/_cluster/settings", settings.formatted("null"));
    }
  }

  private static FlatQL smallPages() {
    return FlatQL.builder(CLUSTER.client()).pageRows(32).build();
  }

  /** The rows that a statement fetches, after checking its answer. */
  static long fetched(FlatQL flatql, String sql) {
    return checked(flatql, sql).fetches().stream().mapToLong(Explain.Fetch::rows).sum();
  }

  private static Explain checked(FlatQL flatql, String sql) {
    QueryResult result = flatql.query(sql);
    QueryResult plain = FlatQL.builder(CLUSTER.client()).pushdown(false).build().query(sql);
    boolean isOrdered = sql.contains("ORDER BY");
    assertThat(Answers.of(result, isOrdered)).isNotEmpty().isEqualTo(Answers.of(plain, isOrdered));
    return result.explain();
  }

  private static Map<String, Object> event(int id) {
    Instant time = START.plusMillis(id * 400_001L);
    Map<String, Object> event = new HashMap<>();
    event.put("t", time.toString());
    event.put("nanos", time.plusNanos(id).toString());
    event.put("ip", id % 7 == 6 ? "::1" : "10.0.0." + id % 7);
    event.put("host", "host" + id % 4);
    event.put("path", id % 1000 == 1 ? "/long".repeat(9) : "/p" + id % 5);
    event.put("message", id % 100 == 3 ? "rare words" : "usual");
    event.put("labels", Map.of("env", List.of("dev", "live", 7).get(id % 3)));
    event.put("status", List.of(200, 404, 500).get(id % 3));
    event.put("bytes", id * 37 % 1000);
    event.put("delta", id % 200 - 100);
    event.put("took", 9_000_000_000_001L + id);
    event.put("hash", Long.MAX_VALUE - id);
    event.put("tags", List.of("t" + id % 2, "u" + id % 3));
    event.put("sizes", List.of(id % 2, 2 + id % 3));
    event.put("repeats", List.of("a", id == 2_000 ? "a" : "b"));
    event.put("repeatedSizes", List.of(1, id == 2_000 ? 1 : 2));
    event.put("share", id % 1000 / 1000.0);
    event.keySet().removeIf(name -> Math.floorMod(name.hashCode() + id, 23) == 0);
    return event;
  }
}
