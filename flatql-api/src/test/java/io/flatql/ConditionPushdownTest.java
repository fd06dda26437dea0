package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Conditions on functions of a column fetch only their rows, and the same as with no pushdown. */
class ConditionPushdownTest {
  private static final int ROWS = 400;
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final FlatQL PUSHING = FlatQL.connect(CLUSTER.client());
  private static final FlatQL READING = FlatQL.builder(CLUSTER.client()).pushdown(false).build();

  /** Clocks change in Berlin, on Lord Howe Island and in St. John's; and months end. */
  private static final List<String> EDGES =
      List.of(
          "2026-10-25T01:00:00Z",
          "2026-03-29T01:00:00Z",
          "2026-04-04T15:00:00Z",
          "2006-10-29T02:31:00Z",
          "2026-01-30T00:00:00Z",
          "2026-01-31T00:00:00Z",
          "1970-01-01T00:00:00Z");

  private static final List<String> TEXTS =
      List.of(
          "",
          "kiss",
          "KISS",
          "\u212Aiſs",
          "Kİss",
          "straße",
          "STRAẞE",
          "a.b",
          "a\\b",
          "a\nb",
          "😀 ok",
          "took=12ms",
          "it took=12345ms ok",
          "Union  Select",
          "java.TimeoutException: x",
          "don't",
          "1.10",
          "x".repeat(250) + "TimeoutException",
          "[a-z]",
          "a b_c");

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "conditions",
        """
        {"settings": {"number_of_shards": 2}, "mappings": {"properties": {
          "id": {"type": "integer"}, "n": {"type": "long"}, "i": {"type": "integer"},
          "d": {"type": "double"}, "f": {"type": "float"}, "t": {"type": "date"},
          "tick": {"type": "date_nanos"}, "host": {"type": "ip"}, "tags": {"type": "keyword"},
          "word": {"type": "keyword"}, "short": {"type": "keyword", "ignore_above": 8},
          "prose": {"type": "text"}, "spaced": {"type": "text", "analyzer": "whitespace"},
          "offers": {"type": "nested", "properties": {"price": {"type": "integer"}, "shop": {"type": "keyword"}}}}}}""");
    Random random = new Random(1);
    CLUSTER.load(
        "conditions", IntStream.range(0, ROWS).mapToObj(id -> document(id, random)).toList());
  }

  private static Map<String, Object> document(int id, Random random) {
    long minutes = 15L * (random.nextInt(13) - 6);
    Instant time =
        Instant.parse(pick(EDGES, random))
            .plusSeconds(60 * minutes)
            .plusMillis(random.nextInt(3) - 1);
    double number = (random.nextInt(41) - 20) / 4.0;
    Map<String, Object> document = new HashMap<>();
    document.put(
        "n",
        pick(List.of(1L, 10L, 1_000_000_000L), random) * (random.nextInt(9) - 4)
            + random.nextInt(3)
            - 1);
    document.put("i", random.nextInt(21) - 10);
    document.put(
        "d", pick(List.of(number, -number, Math.nextUp(number), Math.nextDown(number)), random));
    document.put("f", (float) number / 10);
    document.put("t", time.toString());
    document.put(
        "tick",
        Instant.ofEpochMilli(Math.abs(time.toEpochMilli()))
            .plusNanos(random.nextInt(2) * 999_999L)
            .toString());
    document.put(
        "host",
        id % 9 == 0 ? "203::" + id : "203.0." + pick(List.of(1, 11, 113), random) + "." + id % 256);
    document.put("tags", List.of("t" + id % 5, "T" + id % 7));
    document.put(
        "offers",
        IntStream.range(0, id % 3)
            .mapToObj(k -> Map.of("price", random.nextInt(9), "shop", "S" + random.nextInt(3)))
            .toList());
    List.of("word", "short", "prose", "spaced")
        .forEach(name -> document.put(name, TEXTS.get(id % TEXTS.size())));
    List.copyOf(document.keySet()).stream()
        .sorted()
        .filter(name -> random.nextInt(10) == 0)
        .forEach(document::remove);
    document.put("id", id);
    return document;
  }

  @AfterAll
  static void drop() {
    CLUSTER.deleteIndex("conditions");
  }

  /** Each bound is a result that some row has, so that the rows lie on both sides of it. */
  @Test
  void monotoneChainsBecomeExactRanges() {
    Random random = new Random(2);
    List<String> numeric =
        List.of(
            "(%s + 3)",
            "(7 - %s)",
            "(%s * -2)",
            "(%s / 1e9)",
            "(%s / -3)",
            "(%s // 3)",
            "floor(%s)",
            "ceil(%s)",
            "round(%s, 1)",
            "abs(%s)",
            "-(%s)",
            "sqrt(abs(%s))",
            "log10(abs(%s) + 1)",
            "(%s)::DECIMAL(18,1)",
            "(%s)::BIGINT");
    List<String> temporal =
        List.of(
            "(%s AT TIME ZONE 'Europe/Berlin')",
            "(%s AT TIME ZONE 'America/St_Johns')",
            "(%s AT TIME ZONE 'Australia/Lord_Howe')",
            "(%s + INTERVAL 1 MONTH)",
            "(%s - INTERVAL 90 MINUTES)",
            "date_trunc('hour', %s)",
            "time_bucket(INTERVAL 1 DAY, %s, 'America/St_Johns')");
    List<String> measures =
        List.of(
            "%s",
            "%s",
            "%s",
            "(%s)::DATE",
            "epoch(%s)",
            "epoch_ms(%s)",
            "(TIMESTAMP '2026-10-25' - %s)",
            "epoch(TIMESTAMP '2026-10-25' - %s)",
            "date_diff('hour', %s, TIMESTAMP '2026-10-25')",
            "year(%s)",
            "strftime(%s, '%%Y-%%m-%%d %%H')");
    List<String> conditions = new ArrayList<>();
    for (int round = 0; round < Integer.getInteger("flatql.chains", 60); round++) {
      boolean isTime = round % 2 == 0;
      String chain = pick(isTime ? List.of("t", "tick") : List.of("n", "i", "d", "f"), random);
      for (int link = random.nextInt(2); link < 2; link++) {
        chain = pick(isTime ? temporal : numeric, random).formatted(chain);
      }
      chain = (isTime ? pick(measures, random) : "%s").formatted(chain);
      List<Row> results =
          READING
              .query(
                  "SELECT (%1$s)::VARCHAR FROM conditions WHERE %1$s IS NOT NULL ORDER BY id"
                      .formatted(chain))
              .rows();
      String test =
          pick(
              List.of(
                  "< %s",
                  "<= %s",
                  "> %s",
                  ">= %s",
                  "= %s",
                  "<> %s",
                  "NOT BETWEEN %s AND %s",
                  "IN (%s, %s)"),
              random);
      conditions.add(
          chain
              + " "
              + test.formatted(
                  "'" + pick(results, random).get(0) + "'",
                  "'" + pick(results, random).get(0) + "'"));
    }
    conditions.forEach(ConditionPushdownTest::assertExact);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(i, id) > (3, 100)",
        "(i, word, id) <= (3, 'kiss', 100)",
        "(i, id) < (NULL, 7)",
        "NOT (i, d) >= (2.5, 1)",
        "CASE WHEN 1 = 1 THEN i END > 3",
        "CASE WHEN i > 0 THEN n WHEN d < 1 THEN 5 END > 2",
        "coalesce(i, 0) = 0",
        "coalesce(i, n, 4) + 1 > 3",
        "nullif(i, 2) IS NULL",
        "(i > 2) IS NOT TRUE",
        "NOT coalesce(i > 2, d > 0)",
        "i > 0 AND ln(i) < 1",
        "list_has_any(tags, ['t1', 'T2', NULL])",
        "NOT list_has_all(tags, ['t1', 'T1'])",
        "['t1'] && tags",
        "host LIKE '203.0.11.%'",
        "host NOT LIKE '203.0.11%'",
        "starts_with(host, '203.0.113.2')",
        "EXISTS (FROM UNNEST(offers) o WHERE o.price < 3 AND lower(o.shop) = 's1')",
        "NOT EXISTS (FROM UNNEST(offers) o WHERE o.price < 3)",
        "i > 8 OR EXISTS (FROM UNNEST(offers))",
        "EXISTS (FROM UNNEST(tags) u(tag) WHERE upper(tag) = 'T1')",
        "3 IN (SELECT o.price FROM UNNEST(offers) o)"
      })
  void restatedConditionsAreExact(String condition) {
    assertExact(condition);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lower(%s) = 'kiss'",
        "upper(%s) IN ('KISS', 'STRAẞE', 'no', '', 'A\\B', '[A-Z]')",
        "lower(%s) <> 'straße'",
        "%s ILIKE '_I%%'",
        "lower(%s) NOT LIKE '%%timeoutex%%'",
        "%s LIKE '%%TimeoutException%%'",
        "contains(%s, ' took=')",
        "%s = 'a.b'",
        "left(%s, 4) IN ('took', 'a.b', 'straße')",
        "substr(lower(%s), 1, 2) = 'ki'",
        "right(%s, 4) <> '😀 ok'",
        "%s LIKE 'a_b'",
        "%s LIKE '%%don''t'",
        "regexp_matches(%s, 'took=[0-9]{4,}ms')",
        "NOT regexp_matches(%s, '^a.b$|(Union|x)\\s+\\w')",
        "regexp_full_match(%s, '\\W ok|a[^.\\n-]b(_c)?')"
      })
  void patternsAreExactOnKeywordsAndText(String condition) {
    List.of("word", "prose", "spaced").forEach(column -> assertExact(condition.formatted(column)));
    fetchedFor(condition.formatted("short"));
  }

  @Test
  void widerPatternsStillNarrow() {
    for (String condition :
        List.of(
            "regexp_matches(word, '(?i)union\\s+select')",
            "regexp_matches(prose, 'KISS', 'i')",
            "regexp_matches(word, '\\btook=.{0,30}s')",
            "host LIKE '203.0.11.%5'")) {
      assertThat(fetchedFor(condition).fetched()).as(condition).isLessThan(ROWS / 3);
    }
  }

  @Test
  void generatedRegularExpressionsAgree() {
    Random random = new Random(3);
    List<String> atoms =
        List.of(
            "a",
            "s",
            "K",
            "ok",
            "took",
            ".",
            "\\.",
            "\\\\",
            " ",
            "\\d",
            "\\S",
            "\\w",
            "[a-k]",
            "[^s]",
            "[]\\\\-]",
            "(ss|a.)",
            "(?:x|)",
            "😀",
            "ß");
    for (int round = 0; round < Integer.getInteger("flatql.patterns", 40); round++) {
      StringBuilder pattern = new StringBuilder(pick(List.of("", "", "^", "(?i)", "(?s)"), random));
      for (int atom = random.nextInt(4); atom < 4; atom++) {
        pattern
            .append(pick(atoms, random))
            .append(pick(List.of("", "", "", "*", "+?", "?", "{2}", "{0,3}", "|"), random));
      }
      fetchedFor(
          "regexp_matches(%s, '%s')"
              .formatted(
                  pick(List.of("word", "prose", "lower(word)", "upper(prose)"), random), pattern));
    }
  }

  @Test
  void aRowForWhichTheFunctionFailsIsStillReported() {
    for (String condition : List.of("ln(i) > 1", "i * 2000000000 > 30000000000")) {
      assertThatThrownBy(
              () -> PUSHING.query("SELECT count(*) FROM conditions WHERE " + condition).rows())
          .as(condition)
          .isInstanceOf(FlatQLException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id / 1e6 DESC",
        "-id",
        "CASE WHEN 'a' = 'b' THEN n END, CASE WHEN 'a' = 'a' THEN id END",
        "word, 5 - id"
      })
  void monotoneOrdersAreSorts(String order) {
    String sql = "SELECT id FROM conditions ORDER BY " + order + " LIMIT 5";
    QueryResult pushed = PUSHING.query(sql);
    assertThat(pushed.rows()).isEqualTo(READING.query(sql).rows());
    assertThat(pushed.explain().fetch("conditions").rows()).isEqualTo(5);
  }

  @Test
  void otherConditionsAreTestedOnDistinctValues() {
    FlatQL smallPages = FlatQL.builder(CLUSTER.client()).batchRows(64).pageRows(64).build();
    for (String condition :
        List.of(
            "length(short) > 200",
            "coalesce(reverse(word), 'ssik') = 'ssik'",
            "i % 7 = 3 OR id = 1")) {
      String sql = "SELECT id FROM conditions WHERE " + condition + " ORDER BY id";
      QueryResult pushed = smallPages.query(sql);
      assertThat(pushed.rows()).as(condition).isEqualTo(READING.query(sql).rows());
      assertThat(pushed.explain().fetch("conditions").rows())
          .as(condition)
          .isLessThan(ROWS * 2 / 3);
    }
  }

  @Test
  void aConditionOnTheRoutingRoutesTheSearch() {
    CLUSTER.createIndex("routed", "{\"settings\": {\"number_of_shards\": 3}}");
    try {
      for (String tenant : List.of("a", "b", "c", "d,e")) {
        CLUSTER.request("POST", "/routed/_doc?refresh=true&routing=" + tenant, "{\"n\": 1}");
      }
      QueryResult routed =
          PUSHING.query("SELECT _routing FROM routed WHERE _routing IN ('a', 'c')");
      assertThat(routed.rows()).map(row -> row.get(0)).containsExactlyInAnyOrder("a", "c");
      assertThat(routed.explain().requests())
          .anyMatch(request -> request.path().contains("routing=a"));
      assertThat(PUSHING.query("SELECT n FROM routed WHERE _routing = 'd,e'").rows()).hasSize(1);
      assertThat(PUSHING.query("SELECT n FROM routed WHERE _routing = 'a' OR n = 1").rows())
          .hasSize(4);
    } finally {
      CLUSTER.deleteIndex("routed");
    }
  }

  @Test
  void aKeysetOnTheScoreStartsAtItsScore() {
    String search = "SELECT _score, word, id FROM conditions WHERE query_string('kiss^9 ok^3 a x')";
    String order = " ORDER BY _score DESC, word DESC NULLS FIRST, id DESC LIMIT ";
    List<Row> all = READING.query(search + order + ROWS).rows();
    int seen = all.size() - 10;
    Row last = all.get(seen - 1);
    QueryResult page =
        PUSHING.query(
            search + " AND (_score, word, id) < (?, ?, ?)" + order + 5,
            last.get(0),
            last.get(1),
            last.get(2));
    assertThat(page.rows()).isEqualTo(all.subList(seen, seen + 5));
    assertThat(page.explain().fetch("conditions").rows()).isLessThan(seen / 2);
  }

  @Test
  void extremesOfFunctionsThatTurnAreThoseOfTheRows() {
    for (String value :
        List.of(
            "abs(i)",
            "-d",
            "5 - i / 2",
            "t AT TIME ZONE 'Europe/Berlin'",
            "strftime(t, '%Y-%m')",
            "t + INTERVAL 1 MONTH")) {
      String sql = "SELECT min(%1$s), max(%1$s) FROM conditions".formatted(value);
      assertThat(PUSHING.query(sql).rows()).as(value).isEqualTo(READING.query(sql).rows());
    }
  }

  private record Counts(long fetched, long matching) {}

  private static void assertExact(String condition) {
    Counts counts = fetchedFor(condition);
    assertThat(counts.fetched()).as(condition).isEqualTo(counts.matching());
  }

  /** Checks the rows against the condition's values in a select list, where nothing restates it. */
  private static Counts fetchedFor(String condition) {
    List<Object> expected =
        READING.query("SELECT id, " + condition + " FROM conditions").rows().stream()
            .filter(row -> Objects.equals(row.get(1), true))
            .map(row -> row.get(0))
            .toList();
    QueryResult pushed = PUSHING.query("SELECT id FROM conditions WHERE " + condition);
    assertThat(pushed.rows())
        .as(condition)
        .map(row -> row.get(0))
        .containsExactlyInAnyOrderElementsOf(expected);
    return new Counts(
        pushed.explain().fetches().stream().mapToLong(Explain.Fetch::rows).sum(), expected.size());
  }

  private static <T> T pick(List<T> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }
}
