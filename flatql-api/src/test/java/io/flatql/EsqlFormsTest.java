package io.flatql;

import static io.flatql.BulkReadTest.documents;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.expression.scalar.ScalarFunctions;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.testkit.TestCluster;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes to ES|QL gives the engine's value, or fails where the engine does. */
class EsqlFormsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String TABLE = "esql_values";
  private static final String HAVING_IN_ENGINE = "Filter sum((id * id))";
  private static final int ROWS = 400;
  private static final long SEED = Long.getLong("flatql.seed", 1);

  private static final List<Object> INTEGERS = Arrays.asList(null, 0, 1, -1, 2, -7, 7, 100, -2345);
  private static final List<Object> LONGS =
      Arrays.asList(null, 0, 1, -1, -3, 15, 3_000_001, -9_999_999);
  private static final List<Object> DOUBLES =
      Arrays.asList(
          null, 0.0, -0.0, 0.5, -0.5, 2.5, 1.005, 0.49999999999999994, -7.25, 1e15, 1e-30, 4.7);
  private static final List<Object> TIMES =
      Arrays.asList(
          null,
          "1970-01-01T00:00:00Z",
          "1969-12-31T23:59:59.999Z",
          "1960-02-29T12:30:45.678Z",
          "2024-02-29T23:59:59.999Z",
          "2026-01-04T00:00:00Z",
          "2026-10-25T01:30:00.001Z",
          "0001-01-01T00:00:00Z",
          "1582-10-10T10:00:00Z",
          "9999-12-31T23:59:59.999Z");
  private static final List<Object> TEXTS =
      Arrays.asList(
          null,
          "",
          " ",
          "a",
          "A",
          "ab",
          "aab",
          "abab",
          "İSTANBUL",
          "ΟΔΟΣ",
          "Straße",
          "\u212a",
          "k",
          "😀",
          "a😀b",
          "\uffff",
          "e\u0301",
          "a\nb",
          "ab\n",
          "a\rb",
          "a\u000bb",
          "a*?b",
          "a%_b",
          "\\",
          "\"|`",
          "$1",
          "10.0.0.12",
          "took=1234ms",
          "http://www.a.b/c",
          "https://a.b/c/d\n",
          "http://a.b");
  private static final List<Object> ADDRESSES =
      Arrays.asList(
          null,
          "0.0.0.0",
          "10.0.0.9",
          "10.0.0.10",
          "255.255.255.255",
          "::",
          "::1",
          "2001:db8::ff00:0:1",
          "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff");

  /** Rows after the others, each of which makes some arithmetic fail. */
  private static final List<Map<String, Object>> EXTREMES =
      List.of(
          Map.of(
              "i",
              Integer.MIN_VALUE,
              "j",
              -1,
              "l",
              Long.MIN_VALUE,
              "m",
              -1,
              "d",
              1e308,
              "e",
              -1e308,
              "f",
              3e38,
              "g",
              -3e38),
          Map.of(
              "i",
              Integer.MAX_VALUE,
              "j",
              2,
              "l",
              Long.MAX_VALUE,
              "m",
              2,
              "d",
              Double.MIN_VALUE,
              "e",
              0.0,
              "f",
              1e-30,
              "g",
              1e-12),
          Map.of(
              "i",
              16_777_217,
              "j",
              0,
              "l",
              9_007_199_254_740_993L,
              "m",
              0,
              "d",
              -1.0,
              "e",
              0.5,
              "f",
              16_777_215,
              "g",
              0.5));

  private static final List<String> ARITHMETIC =
      """
      i + j; i - j; i * j; -i; i // j; i % j; i // 3; i % -3; abs(i); l + m; l - i; l * m; -l
      l // m; l % m; abs(l); l::INTEGER; l * 2 > 5; i + 1 = 2; i / 4; d + e; d - e; d * e; -d
      d / nullif(e, 0); d // e; d % 2; abs(d); f + g; f - g; f * g; f * i; f / 3; d::FLOAT
      i * 1.5; l + 0.25; i * 1.5 > j; i % 2.5; (i * 0.01)::DOUBLE; i::DECIMAL(8, 2); round(d + e, 2)
      d::DECIMAL(18, 2); f::DECIMAL(30, 3); least(f, 99)::DECIMAL(12, 2) * j; (m::DOUBLE * 1.7)::FLOAT::DECIMAL(12, 1)
      d + e + 0.1 + f; d * 0.1 * e * 3; i * j * l; -d * e
      sqrt(abs(d)); ln(abs(d) + 1); log10(abs(l) + 1); exp(i / 100); abs(d) ^ 2"""
          .lines()
          .flatMap(line -> Stream.of(line.split("; ", -1)))
          .toList();

  private static final List<String> OTHERS =
      """
      d; f; t; n; ip; b; s; sign(d); floor(d); ceil(d); round(d); floor(i); greatest(i, j); least(d, e)
      least(t, u); d = e; d < e; d >= 0; f = 4.7; f > d; i <> l; s < r; s = r; t < u; ip < other; b > c
      b = c; i IS DISTINCT FROM j; s IS NOT DISTINCT FROM r; d IN (0, 2.5); s IN ('', 'a', '😀')
      l NOT IN (1, 15); ip IN ('::1', '10.0.0.9'); ip > '10.0.0.9'; t IN ('1970-01-01', '2026-01-04')
      n > '2026-01-01 00:00:00.000000100'; i = 1 OR i <> 1; i = 1 AND i = 2; i > 1 OR i IS NULL; NOT b
      b AND c; b OR c; (b OR i > 0) IS NOT NULL; coalesce(s, r, 'none'); coalesce(i, l) IS NULL
      CASE WHEN b THEN s WHEN i > 0 THEN 'more' END; CASE WHEN j <> 0 THEN i / j ELSE d END
      b::INTEGER; b::VARCHAR; l::VARCHAR; ip::VARCHAR; length(s); strlen(s); s || r; concat(s, i, r)
      substring(s, 2); substring(s, 2, 1); substring(s, 1, 0); left(s, 2); right(s, 2); right(s, 0)
      lower(s); lower(s) = 'k'; lower(s) = lower(r); replace(s, 'a', '$1\\'); replace(s, '.', '')
      s LIKE 'a%'; s LIKE '_'; s LIKE 'a_b'; s LIKE ''; s LIKE '%'; s LIKE 'a*?b'; s LIKE '\\'; s LIKE '"|`'
      s LIKE 'a!%!_b' ESCAPE '!'; starts_with(s, r); ends_with(s, r); contains(s, r); instr(s, r)
      regexp_matches(s, 'a.b'); regexp_matches(s, 'b$'); regexp_matches(s, ''); regexp_matches(s, '^\\w+$')
      regexp_matches(s, 'a\\sb|[^\\sa-z]'); regexp_matches(s, 'took=[0-9]{4,}ms'); regexp_full_match(s, 'a|ab')
      regexp_full_match(s, '.'); regexp_extract(s, '=(\\d+)(x)?', 1); regexp_extract(s, '(x)?b', 1)
      regexp_extract(s, 'a*?b'); regexp_replace(s, 'a', '[\\0]$1'); regexp_replace(s, 'x*', '-')
      regexp_replace(s, '(x)?a(b)?', '\\21\\1\\\\', 'g'); regexp_replace(s, '[^a]', '.', 'g')
      regexp_replace(s, '\\.[0-9]+$', '.0'); regexp_replace(s, '^https?://(?:www\\.)?([^/]+)/.*$', '\\1')
      t::DATE; t::DATE - u::DATE; t::DATE < u; t + INTERVAL 90 MINUTES; t - INTERVAL 2 DAYS < u
      t - u > INTERVAL 1 HOUR; t - u <= INTERVAL '-25 hours'; epoch(t - u); epoch(t); epoch_ms(t)
      date_part('year', t); quarter(t); month(t); day(t); dayofyear(t); isodow(t); dayofweek(t); hour(t); minute(t)
      second(t); millisecond(t); date_trunc('year', t); date_trunc('quarter', t); date_trunc('month', t)
      date_trunc('week', t); date_trunc('day', t); date_trunc('second', t); time_bucket(INTERVAL 7 HOURS, t)
      date_diff('year', t, u); date_diff('month', t, u); date_diff('day', t, u); date_diff('second', t, u)
      date_diff('millisecond', t, u); date_sub('hour', t, u); date_sub('week', t, u)
      dayname(t); monthname(t); strftime(t, '%Y-%m'); strftime('%d.%m. %y [%j] %I:00%%', t)
      strftime(t, '%Y%m%dT%X'); timezone('Etc/GMT-3', t)"""
          .lines()
          .flatMap(line -> Stream.of(line.split("; ", -1)))
          .toList();

  private static final FlatQL PUSHING = FlatQL.builder(CLUSTER.client()).pageRows(16).build();
  private static final FlatQL PLAIN = FlatQL.builder(CLUSTER.client()).pushdown(false).build();

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        TABLE,
        """
        {"settings": {"number_of_shards": 2}, "mappings": {"properties": {
          "id": {"type": "long"}, "i": {"type": "integer"}, "j": {"type": "integer"},
          "l": {"type": "long"}, "m": {"type": "long"}, "d": {"type": "double"}, "e": {"type": "double"},
          "f": {"type": "float"}, "g": {"type": "float"}, "s": {"type": "keyword"}, "r": {"type": "keyword"},
          "t": {"type": "date"}, "u": {"type": "date"}, "n": {"type": "date_nanos"},
          "b": {"type": "boolean"}, "c": {"type": "boolean"}, "ip": {"type": "ip"}, "other": {"type": "ip"}}}}""");
    CLUSTER.load(TABLE, documents(ROWS + EXTREMES.size(), EsqlFormsTest::row));
  }

  @AfterAll
  static void delete() {
    CLUSTER.deleteIndex(TABLE);
  }

  @Test
  void everyFunctionWithAFormIsTested() {
    String all = String.join(" ", ARITHMETIC) + " " + String.join(" ", OTHERS);
    assertThat(ScalarFunctions.groups().stream().flatMap(group -> group.declarations().stream()))
        .filteredOn(function -> !function.esqlForm().equals(EsqlForm.NONE))
        .extracting(Declaration::name)
        .allMatch(
            name ->
                all.contains(name + "(") || all.contains(" " + name + " ") || name.equals("like"));
  }

  static Stream<String> expressions() {
    return Stream.concat(ARITHMETIC.stream(), OTHERS.stream());
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void awkwardValuesAreComputedAlike(String expression) {
    String sql = byValue(expression, "id < " + ROWS);
    QueryResult result = PUSHING.query(sql);
    assertThat(result.explain().toString()).contains("by ES|QL").doesNotContain(HAVING_IN_ENGINE);
    assertThat(cells(result)).isEqualTo(cells(PLAIN.query(sql)));
  }

  static List<String> arithmetic() {
    return ARITHMETIC;
  }

  @ParameterizedTest
  @MethodSource("arithmetic")
  void extremesGiveTheSameValueOrTheSameError(String expression) {
    for (int i = 0; i < EXTREMES.size(); i++) {
      String sql = byValue(expression, "id = " + (ROWS + i));
      assertThat(outcome(PUSHING, sql)).as(sql).isEqualTo(outcome(PLAIN, sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "upper(s)",
        "s ILIKE 'k'",
        "trim(s)",
        "substring(s, 0, 2)",
        "left(s, -1)",
        "d::BIGINT",
        "d::VARCHAR",
        "t + INTERVAL 1 MONTH",
        "t - u",
        "hour(t AT TIME ZONE 'Europe/Berlin')",
        "strftime(t, '%m%m')",
        "strftime(t, '%a')",
        "strftime(t, '%Y||%m')",
        "strftime(t, '%Y''%m')",
        "strftime(t + INTERVAL 1 DAY, '%Y')",
        "strftime(t - INTERVAL 400 DAYS, '%Y')",
        "i IN (1, NULL)",
        "regexp_matches(s, '(?i)k')",
        "regexp_matches(s, '(a+)+b')",
        "regexp_matches(s, 'a.*b.*c')",
        "regexp_matches(s, '\\bb')",
        "regexp_matches(s, '[[:alpha:]]')",
        "regexp_replace(s, 'a*', '-', 'g')"
      })
  void whatCouldDifferStaysInTheEngine(String expression) {
    String sql = byValue(expression, "id < " + ROWS);
    QueryResult result = PUSHING.query(sql);
    assertThat(result.explain().toString()).contains(HAVING_IN_ENGINE);
    assertThat(cells(result)).isEqualTo(cells(PLAIN.query(sql)));
  }

  /** The times lie on both sides of each change of the clocks, and of the new years. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Europe/Berlin",
        "America/New_York",
        "Australia/Lord_Howe",
        "Asia/Kathmandu",
        "Asia/Jerusalem",
        "America/Havana",
        "Pacific/Chatham"
      })
  void clocksChangeAtTheSameMoment(String zone) {
    ZoneRules rules = ZoneId.of(zone).getRules();
    List<Map<String, Object>> documents = new ArrayList<>();
    for (int year = 2014; year < 2043; year++) {
      for (int month : List.of(1, 7)) {
        Instant start = LocalDate.of(year, month, 1).atStartOfDay(ZoneOffset.UTC).toInstant();
        ZoneOffsetTransition next = rules.nextTransition(start);
        for (Instant time : List.of(start, next == null ? start : next.getInstant())) {
          documents.add(Map.of("id", documents.size(), "t", time.toString()));
          documents.add(Map.of("id", documents.size(), "t", time.minusMillis(1).toString()));
        }
      }
    }
    CLUSTER.createIndex(
        "esql_clocks",
        "{\"mappings\": {\"properties\": {\"id\": {\"type\": \"long\"}, \"t\": {\"type\": \"date\"}}}}");
    CLUSTER.load("esql_clocks", documents);
    String sql = byValue("t AT TIME ZONE '" + zone + "'", "true").replace(TABLE, "esql_clocks");
    QueryResult result = FlatQL.builder(CLUSTER.client()).pageRows(16).build().query(sql);
    assertThat(result.explain().toString()).contains("by ES|QL").doesNotContain(HAVING_IN_ENGINE);
    assertThat(cells(result)).isEqualTo(cells(PLAIN.query(sql)));
  }

  /** ES|QL's optimiser rewrites conditions, and treats those of a WHERE apart. */
  @Test
  void nestedConditionsAgreeAsKeysAndAsFilters() {
    Random random = new Random(SEED);
    int statements = Integer.getInteger("flatql.statements", 25);
    int pushed = 0;
    for (int i = 0; i < statements; i++) {
      String condition = condition(random, 3);
      for (String sql :
          List.of(
              byValue(condition, "id < " + ROWS),
              byValue("id % 50", "id < " + ROWS + " AND " + condition))) {
        QueryResult result = PUSHING.query(sql);
        assertThat(cells(result)).as(sql).isEqualTo(cells(PLAIN.query(sql)));
        pushed += result.explain().toString().contains("by ES|QL") ? 1 : 0;
      }
    }
    assertThat(pushed).isGreaterThan(statements * 3 / 2);
  }

  private static String condition(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 8)) {
      case 0, 2 ->
          "(%s %s %s)"
              .formatted(
                  number(random, depth),
                  pick(random, List.of("=", "<>", "<", ">=")),
                  number(random, 0));
      case 1 ->
          pick(
              random,
              List.of("b", "(i IS NULL)", "(i IN (1, 7))", "(s = 'a')", "(s <> 'a')", "(s < r)"));
      case 3 -> "(NOT %s)".formatted(condition(random, depth - 1));
      case 4 -> "(%s IS NOT NULL)".formatted(condition(random, depth - 1));
      default ->
          "(%s %s %s)"
              .formatted(
                  condition(random, depth - 1),
                  pick(random, List.of("AND", "OR")),
                  condition(random, depth - 1));
    };
  }

  private static String number(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 1 : 5)) {
      case 0 -> pick(random, List.of("i", "i", "j", "l", "d", "0", "1", "(-7)", "2.5"));
      case 1 -> "coalesce(%s, %s)".formatted(number(random, depth - 1), number(random, 0));
      case 2 ->
          "CASE WHEN %s THEN %s END"
              .formatted(condition(random, depth - 1), number(random, depth - 1));
      default ->
          "(%s %s %s)"
              .formatted(
                  number(random, depth - 1),
                  pick(random, List.of("+", "-", "*", "//")),
                  pick(random, List.of("j", "2", "(-3)")));
    };
  }

  /**
   * The sum tells which rows have each value. ES|QL rewrites keys and measures in different ways.
   */
  private static String byValue(String expression, String condition) {
    return "SELECT %1$s, sum(id * id), min(%1$s), max(%1$s) FROM %2$s WHERE %3$s GROUP BY 1 HAVING sum(id * id) <> -1"
        .formatted(expression, TABLE, condition);
  }

  private static Object outcome(FlatQL flatql, String sql) {
    try {
      return cells(flatql.query(sql));
    } catch (FlatQLException failure) {
      return failure.code();
    }
  }

  /** Every digit counts. Either zero may stand for the group of both. */
  private static List<String> cells(QueryResult result) {
    List<String> rows = new ArrayList<>();
    for (Row row : result.rows()) {
      rows.add(row.values().toString().replaceAll("(?<=[\\[ ])-0\\.0(?=[,\\]])", "0.0"));
    }
    return rows.stream().sorted().toList();
  }

  private static Map<String, Object> row(int id) {
    Map<String, Object> row = new HashMap<>(Map.of("id", id));
    if (id >= ROWS) {
      row.putAll(EXTREMES.get(id - ROWS));
      return row;
    }
    Random random = new Random(new Random(SEED + id).nextLong());
    Map.of(
            "i j",
            INTEGERS,
            "l m",
            LONGS,
            "d e f g",
            DOUBLES,
            "s r",
            TEXTS,
            "t u",
            TIMES,
            "ip other",
            ADDRESSES,
            "b c",
            Arrays.<Object>asList(null, true, false))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            kind ->
                Stream.of(kind.getKey().split(" ", -1))
                    .forEach(field -> row.put(field, pick(random, kind.getValue()))));
    row.put("n", "2026-01-01T00:00:00.%09dZ".formatted(id));
    return row;
  }

  private static <T> T pick(Random random, List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
