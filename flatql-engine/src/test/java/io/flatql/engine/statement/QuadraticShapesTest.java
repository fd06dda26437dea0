package io.flatql.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.planner.collect.Items;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Statements that would be quadratic if every pair of rows were tested give what DuckDB gives, over
 * NULLs, ties and empty sides, whatever the size of a batch.
 */
class QuadraticShapesTest {
  private static final String TABLE =
      """
      SELECT i AS id, nullif(i * %1$d %% 5, 4) AS g, nullif(i * %1$d %% 61, 7) AS k,
        nullif(i * 13 %% 47, 3)::INTEGER AS small, (i * %1$d %% 89) * 0.25 AS price,
        CASE i %% 37 WHEN 1 THEN 'NaN'::DOUBLE WHEN 2 THEN 'Infinity'::DOUBLE
          WHEN 3 THEN '-Infinity'::DOUBLE WHEN 4 THEN NULL ELSE (i * %1$d %% 71) / 10 END AS ratio,
        4611686018427387904 + i * %1$d %% 67 AS huge,
        TIMESTAMP '2026-01-31' + nullif(i * %1$d %% 211, 5) * INTERVAL 25 SECOND AS moment,
        DATE '2026-01-01' + (i * %1$d %% 53)::INTEGER AS day,
        CASE i %% 41 WHEN 0 THEN '' WHEN 1 THEN NULL WHEN 2 THEN '1_' WHEN 3 THEN '1é'
          ELSE (i * %1$d %% 150)::VARCHAR END AS word
      FROM range(%2$d) t(i)""";

  private static final List<String> CONDITIONS =
      List.of(
          "a.small = b.k OR (a.small IS NULL AND b.k IS NULL)",
          "a.k = b.k OR (a.k IS NULL AND b.g IS NULL)",
          "a.k = b.k OR a.k IS NULL",
          "a.k = b.k OR a.small = b.small OR a.word = b.word",
          "a.g = b.g AND (a.k = b.k OR a.small = b.small)",
          "(a.g = 1 AND a.k = b.k) OR (b.g = 2 AND a.id BETWEEN b.id AND b.id + 1)",
          "(b.id % 41 > 3 AND a.k = TRY_CAST(b.word AS INTEGER)) OR a.id = b.id",
          "b.g BETWEEN a.g - 1 AND a.g + 1 AND b.id BETWEEN a.k - 2 AND a.k + 2",
          "b.k < a.k AND b.small < a.small AND b.id > a.id + 100",
          "a.id BETWEEN b.k AND b.k + CASE WHEN b.id % 50 = 0 THEN 200 ELSE 1 END",
          "a.g = b.g AND a.id % 5 <> b.id % 5",
          "a.g = b.g AND a.k // 55 IS DISTINCT FROM b.k // 55 AND a.id > b.id + 120",
          "abs(a.k - b.k) <= 2",
          "1.5 > abs(a.small - b.small)",
          "abs(a.huge - b.huge) < 2",
          "abs(a.price - b.price) <= 0.25 AND a.g = b.g",
          "abs(a.ratio - b.ratio) <= 0.1",
          "abs(a.ratio::FLOAT - b.ratio::FLOAT) <= 0.1",
          "a.ratio - b.ratio >= 6.5",
          "abs(a.k - b.k) > 58",
          "abs(a.k - b.k) + abs(a.small - b.small) <= b.g",
          "a.k + b.small = 30",
          "(b.id - a.id) / -4 BETWEEN 1 AND 1.5",
          "b.moment - a.moment BETWEEN INTERVAL 0 SECOND AND INTERVAL 50 SECOND",
          "abs(epoch(b.moment - a.moment)) <= 25",
          "date_diff('minute', a.moment, b.moment) = 1",
          "date_diff('week', a.day, b.day) = 6",
          "b.day - a.day BETWEEN 1 AND 2",
          "starts_with(a.word, b.word)",
          "b.word LIKE a.word || '%'",
          "a.word LIKE b.word");

  private final List<InMemorySql> engines =
      List.of(new InMemorySql(4096, true), new InMemorySql(37, true));

  @Test
  void joins() throws SQLException {
    List<String> queries = new ArrayList<>();
    for (String on : CONDITIONS) {
      queries.add("SELECT a.id, b.id FROM a JOIN b ON " + on);
      queries.add("SELECT a.id, b.id FROM b LEFT JOIN a ON " + on);
      queries.add("SELECT a.id, 0 FROM a WHERE NOT EXISTS (FROM b WHERE %s)".formatted(on));
      queries.add("SELECT b.id, EXISTS (FROM a WHERE %s) FROM b".formatted(on));
    }
    compare(queries);
  }

  @Test
  void firstRowsBeyondABound() throws SQLException {
    List<String> queries = new ArrayList<>();
    String lateral =
        "SELECT a.id, n.id FROM a LEFT JOIN LATERAL (SELECT b.id FROM b WHERE %s) n ON true";
    for (String on : CONDITIONS) {
      queries.add(
          lateral.formatted("b.id < a.id AND (%s) ORDER BY b.id DESC LIMIT 2".formatted(on)));
    }
    for (String where :
        List.of(
            "b.k < a.k",
            "b.g = a.g AND b.k >= a.k",
            "b.k <= a.k AND a.g > 1 AND b.g < 3",
            "b.k > a.k AND b.small < a.small",
            "b.k < a.ratio * 9",
            "b.k < a.k AND b.id < 0")) {
      for (String order :
          List.of("b.k DESC, b.id", "b.k NULLS FIRST, b.small DESC, b.id DESC", "b.price, b.id")) {
        for (String limit : List.of("1", "40", "2 OFFSET 3")) {
          queries.add(lateral.formatted("%s ORDER BY %s LIMIT %s".formatted(where, order, limit)));
        }
      }
    }
    compare(queries);
  }

  @Test
  void aggregatesBeyondABound() throws SQLException {
    List<String> queries = new ArrayList<>();
    for (String where :
        List.of(
            "b.k < a.k",
            "b.g = a.g AND b.small >= a.k",
            "a.g > 1 AND b.g < 3 AND b.moment <= a.moment",
            "b.ratio > a.ratio AND b.g IS NOT DISTINCT FROM a.g",
            "b.k < a.k AND b.small < a.small",
            "b.k < a.k AND b.id < 0",
            "b.k % 7 = a.g AND b.k < a.k")) {
      for (String call :
          List.of(
              "count(*)",
              "count(b.small) + 1",
              "sum(b.huge)",
              "sum(b.price) FILTER (WHERE b.g = 1)",
              "round(avg(b.small), 6)",
              "concat(min(b.word), max(b.k))",
              "count(DISTINCT b.small)",
              "sum(b.k)",
              "bool_or(b.g = 1)",
              "median(b.id)",
              "sum(b.id + a.id)")) {
        queries.add("SELECT a.id, (SELECT %s FROM b WHERE %s) FROM a".formatted(call, where));
      }
    }
    queries.add(
        "SELECT a.id, n FROM a LEFT JOIN LATERAL (SELECT count(*) n FROM b WHERE b.k > a.k) ON n < 30");
    queries.add(
        "SELECT a.id, (SELECT count(*) FROM (FROM b WHERE b.k > a.k LIMIT 9 OFFSET 2)) FROM a");
    for (String condition : List.of("k < 20", "k > 20")) {
      for (String window :
          List.of(
              "ORDER BY k",
              "ORDER BY k DESC",
              "ORDER BY k NULLS FIRST",
              "ORDER BY k RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING")) {
        queries.add(
            "SELECT id, n FROM (SELECT id, k, count(*) OVER w * 1000 + rank() OVER w AS n FROM b WINDOW w AS (%s)) WHERE %s"
                .formatted(window, condition));
      }
    }
    compare(queries);
  }

  @Test
  void longListsThatRowsShare() throws SQLException {
    String lists = "(SELECT g, list(id ORDER BY id) l, list(word ORDER BY id) m FROM b GROUP BY g)";
    List<String> queries = new ArrayList<>();
    for (String value :
        List.of(
            "m[o]",
            "len(l) + l[o + 1]",
            "l",
            "l::VARCHAR[]",
            "list_position(m, x::VARCHAR)",
            "list_slice(l, o, o + 2)",
            "CASE WHEN o % 3 > 0 THEN m END",
            "list_has_any(l, [x + 1])",
            "count(*) OVER (PARTITION BY l)",
            "flatten([l, l])[o + 60]")) {
      queries.add(
          "SELECT x, %s FROM %s t, UNNEST(l) WITH ORDINALITY u(x, o)".formatted(value, lists));
    }
    queries.add("SELECT a.id, m[a.k] FROM a LEFT JOIN %s t USING (g)".formatted(lists));
    compare(queries);
  }

  @Test
  void distinctCountsOfFramesThatJump() throws SQLException {
    compare(
        Items.map(
            List.of(
                "id * 97 % 230 PRECEDING AND id * 89 % 240 FOLLOWING",
                "id * 97 % 230 PRECEDING AND id * 89 % 240 PRECEDING",
                "id * 97 % 230 PRECEDING AND 9 FOLLOWING EXCLUDE CURRENT ROW"),
            "SELECT id, count(DISTINCT word) OVER (ORDER BY id ROWS BETWEEN %s) FROM b"
                ::formatted));
  }

  @Test
  void blocksOfAddresses() {
    InMemorySql engine = engines.get(0);
    engine.createTable(
        "hosts",
        "SELECT CASE WHEN i > 0 THEN '10.0.' || i % 40 || '.' || i END AS host FROM range(200) t(i)");
    engine.createTable(
        "blocks",
        """
        SELECT '10.0.' || i || '.0/' || (20 + i % 7) AS block FROM range(50) t(i)
        UNION ALL VALUES ('0.0.0.0/0'), ('::/0'), ('2001:db8::/32'), (NULL), ('[]'),
          ('["10.0.1.0/24", "10.0.30.0/24"]'), ('{"gt": "10.0.1.1", "lte": "10.0.2.2"}')""");
    for (String from : List.of("hosts LEFT JOIN blocks", "blocks LEFT JOIN hosts")) {
      for (String host : List.of("host", "host::IP")) {
        String match = "cidr_match(%s, block)".formatted(host);
        assertThat(engine.rows("FROM %s ON %s".formatted(from, match)))
            .hasSizeGreaterThan(1000)
            .containsExactlyInAnyOrderElementsOf(
                engine.rows("FROM %s ON coalesce(%s, false)".formatted(from, match)));
      }
    }
  }

  @Test
  void aValueThatTheConditionNeverReachesCannotFailTheJoin() {
    InMemorySql engine = engines.get(0);
    engine.createTable(
        "t",
        "SELECT i, i % 2 AS odd, CASE WHEN i % 2 = 1 THEN i::VARCHAR ELSE 'x' END AS text FROM range(80) r(i)");
    String count = "SELECT count(*) FROM t a JOIN t b ON ";
    assertThat(engine.rows(count + "a.odd * 2 + 1 = b.odd AND a.i <> b.text::INTEGER"))
        .containsExactly("1600");
    assertThat(engine.rows(count + "(b.odd = 1 AND a.i + 1 = b.text::INTEGER) OR a.i = b.i"))
        .containsExactly("120");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.i % 10 BETWEEN a.i % 10 - 1 AND a.i % 10 + 1 AND b.i BETWEEN a.i - 2 AND a.i + 2",
        "abs(a.i % 10 - b.i % 10) <= 1 AND abs(a.i - b.i) <= 2",
        "b.t - a.t BETWEEN INTERVAL 0 SECOND AND INTERVAL 2 SECOND",
        "b.t >= a.t AND date_diff('second', a.t, b.t) < 3",
        "a.i = b.i OR a.t = b.t + INTERVAL 1 SECOND",
        "starts_with(a.code, b.code[1:4])",
        "a.code LIKE b.code[1:4] || '%'",
        "cidr_match('10.0.' || a.i // 10 || '.1', '10.0.' || b.i // 10 || '.0/24')"
      })
  void distantRowsAreNeverPaired(String condition) {
    assertThat(joinThatFailsOnDistantPairs(condition)).hasSize(1);
    assertThatThrownBy(() -> joinThatFailsOnDistantPairs("coalesce(" + condition + ", false)"))
        .hasMessageContaining("distant");
  }

  private List<String> joinThatFailsOnDistantPairs(String condition) {
    return engines
        .get(0)
        .rows(
            """
            WITH n AS (SELECT i, TIMESTAMP '2026-01-01' + i * INTERVAL 1 SECOND AS t,
              (10000 + i)::VARCHAR AS code FROM range(2000) r(i))
            SELECT count(*) FROM n a JOIN n b
            ON (CASE WHEN abs(a.i - b.i) > 50 THEN 'distant' ELSE 'true' END)::BOOLEAN AND (%s)"""
                .formatted(condition));
  }

  private void compare(List<String> queries) throws SQLException {
    Map<String, String> tables =
        Map.of("a", TABLE.formatted(17, 110), "b", TABLE.formatted(23, 250));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duckDb = connection.createStatement()) {
      duckDb.execute("SET threads = 1");
      for (Map.Entry<String, String> table : tables.entrySet()) {
        engines.forEach(engine -> engine.createTable(table.getKey(), table.getValue()));
        duckDb.execute("CREATE TABLE " + table.getKey() + " AS " + table.getValue());
      }
      for (String query : queries) {
        List<String> expected = new ArrayList<>();
        try (ResultSet rows =
            duckDb.executeQuery(
                "SELECT concat_ws('|', coalesce(one::VARCHAR, 'NULL'), coalesce(two::VARCHAR, 'NULL')) FROM (%s) q(one, two)"
                    .formatted(query))) {
          while (rows.next()) {
            expected.add(rows.getString(1));
          }
        }
        Collections.sort(expected);
        for (InMemorySql engine : engines) {
          assertThat(engine.rows(query).stream().sorted().toList()).as(query).isEqualTo(expected);
        }
      }
    }
  }
}
