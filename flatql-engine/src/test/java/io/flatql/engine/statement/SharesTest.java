package io.flatql.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.time.IntervalText;
import io.flatql.engine.split.ByInterval;
import io.flatql.engine.split.IntoParts;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.TimeGrid;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharesTest {
  private static final InMemorySql SQL = new InMemorySql(16, true);

  @BeforeAll
  static void createTables() {
    SQL.createTable(
        "events",
        """
        SELECT i AS id, nullif(i % 9, 0) AS owner, [i, i + 1] AS tags,
               CASE WHEN i % 11 > 0 THEN TIMESTAMPTZ '2026-01-25' + to_hours(i * 6) END AS ts
        FROM range(60) r(i)""");
    SQL.createTable(
        "owners",
        """
        SELECT i AS id, i % 3 AS tier, TIMESTAMPTZ '2026-01-20' + to_days(i * 2) AS ts
        FROM range(2, 12) r(i)""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ts    | 1 day    | SELECT id FROM events
          "TS"  | 5 hours  | SELECT id FROM events WHERE id > 10 OR owner = 1
          at    | 1 week   | SELECT ts AS at, unnest(tags) FROM events
          e.ts  | 1 month  | SELECT * FROM events e JOIN owners o ON o.id = e.owner
          o.ts  | 3 days   | SELECT * FROM events e JOIN owners o ON o.id = e.owner
          ts    | 1 day    | SELECT e.ts, tier FROM events e JOIN owners o ON o.id = e.owner
          ts    | 1 day    | SELECT e.id, tier FROM owners o RIGHT JOIN events e ON o.id = e.owner
          ts    | 1 day    | SELECT id FROM events WHERE owner IN (SELECT id FROM owners)
          ts    | 1 day    | SELECT id FROM events e ANTI JOIN owners o ON o.id = e.owner
          ts    | 1 day    | SELECT id, (SELECT max(tier) FROM owners) FROM events
          ts    | 1 day    | SELECT e.id, o.id FROM events e ASOF LEFT JOIN owners o ON e.ts >= o.ts
          a.ts  | 1 day    | SELECT a.id, b.id FROM events a JOIN events b ON a.owner = b.owner
          ts    | 1 day    | SELECT id FROM events WHERE id > (SELECT avg(id) FROM events)
          ts    | 1 day    | SELECT DISTINCT ts, owner FROM events
          ts    | 2 days   | SELECT ts::DATE, count(*) FROM events GROUP BY 1
          ts    | 2 weeks  | SELECT date_trunc('week', ts), count(*) FROM events GROUP BY 1
          ts    | 3 months | SELECT date_trunc('month', ts), count(*) FROM events GROUP BY 1
          ts    | 1 month  | SELECT time_bucket(INTERVAL 12 HOUR, ts), sum(id) FROM events GROUP BY 1
          ts    | 1 day    | SELECT rank() OVER (PARTITION BY d ORDER BY id), id FROM (SELECT id, ts::DATE d FROM events)
          e.ts  | 1 day    | SELECT e.id FROM events e JOIN (FROM owners ORDER BY tier, id LIMIT 4) o ON o.id = e.owner
          """)
  void sharesTogetherGiveTheStatementsRows(String column, String width, String sql) {
    List<List<String>> shares = SQL.rowsOfShares(sql, by(column, width));

    assertThat(shares).hasSizeGreaterThan(1);
    assertThat(shares.stream().flatMap(List::stream))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(SQL.rows(sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1 day    | ORDER BY sorts      | SELECT id FROM events e ORDER BY ts
          1 day    | LIMIT and OFFSET    | SELECT id FROM events e LIMIT 5
          1 day    | without GROUP BY    | SELECT count(*) FROM events e
          1 day    | a group by owner    | SELECT DISTINCT owner FROM events e
          6 hours  | a group by          | SELECT ts::DATE, count(*) FROM events e GROUP BY 1
          1 month  | a group by          | SELECT date_trunc('week', ts), count(*) FROM events e GROUP BY 1
          30 days  | a group by          | SELECT date_trunc('month', ts), count(*) FROM events e GROUP BY 1
          1 day    | a group by          | SELECT time_bucket(INTERVAL 1 DAY, ts, INTERVAL 1 HOUR), count(*) FROM events e GROUP BY 1
          1 day    | a group by          | SELECT (ts AT TIME ZONE 'Asia/Tokyo')::DATE, count(*) FROM events e GROUP BY 1
          1 day    | a group by          | SELECT o.ts, count(*) FROM events e JOIN owners o ON o.id = e.owner GROUP BY 1
          1 day    | the window of       | SELECT lag(id) OVER (PARTITION BY owner ORDER BY ts) FROM events e
          1 day    | optional side       | SELECT * FROM owners o LEFT JOIN events e ON o.id = e.owner
          1 day    | FULL join           | SELECT * FROM events e FULL JOIN owners o ON o.id = e.owner
          1 day    | a subquery          | SELECT * FROM owners o SEMI JOIN events e ON o.ts = e.ts
          1 day    | a subquery          | SELECT * FROM owners o WHERE NOT EXISTS (FROM events e WHERE e.ts < o.ts)
          1 day    | ASOF                | SELECT * FROM owners o ASOF JOIN events e ON o.ts >= e.ts
          1 day    | set operation       | SELECT id FROM events e UNION ALL SELECT 1
          1 day    | more than once      | WITH c AS (SELECT owner, sum(id) s FROM events e GROUP BY 1) SELECT * FROM c, c d
          1 day    | LIMIT elsewhere     | SELECT e.id FROM events e JOIN (FROM owners LIMIT 4) o ON o.id = e.owner
          """)
  void refusesWithTheReason(String width, String reason, String sql) {
    assertRefused(sql, by("e.ts", width), ErrorCode.NOT_SPLITTABLE, reason);
  }

  @Test
  void refusesAColumnThatIsUnknownAmbiguousOrNoTime() {
    String sql = "SELECT tier FROM events e JOIN owners o ON o.id = e.owner";

    assertRefused(sql, by("tz", "1 day"), ErrorCode.UNKNOWN_COLUMN, "tz");
    assertRefused(sql, by("ts", "1 day"), ErrorCode.AMBIGUOUS_NAME, "e.ts or o.ts");
    assertRefused(sql, by("tier", "1 day"), ErrorCode.TYPE_MISMATCH, "o.tier is BIGINT");
  }

  @Test
  void partsCannotHoldGroupsButAnyStatementIsOnePart() {
    String sql = "SELECT ts, count(*) FROM events GROUP BY ts";

    assertRefused(sql, new IntoParts(2), ErrorCode.NOT_SPLITTABLE, "Split by a time column");
    assertThat(SQL.rowsOfShares(sql, new IntoParts(1))).containsExactly(SQL.rows(sql));
  }

  @Test
  void aStatementWithoutRowsHasOneShare() {
    for (String condition : List.of("false", "ts < '2000-01-01'")) {
      assertThat(SQL.rowsOfShares("FROM events WHERE " + condition, by("ts", "1 day")))
          .containsExactly(List.of());
    }
  }

  private static void assertRefused(String sql, SplitScheme division, ErrorCode code, String text) {
    assertThatThrownBy(() -> SQL.rowsOfShares(sql, division))
        .isInstanceOfSatisfying(
            QueryException.class, failure -> assertThat(failure.code()).isEqualTo(code))
        .hasMessageContaining(text);
  }

  private static SplitScheme by(String column, String width) {
    return new ByInterval(column, new TimeGrid(IntervalText.parse(width)));
  }
}
