package io.flatql.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.planner.collect.Items;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random aggregates and window frames give what DuckDB gives, whatever the size of a batch. */
class AggregateAgreementTest {
  private static final int ROWS = 90;
  private static final int SEEDS = Integer.getInteger("flatql.test.seeds", 1);

  /** Aggregates whose result the order of rows cannot change; {@code %s} is DISTINCT or nothing. */
  private static final List<String> UNORDERED =
      List.of(
          "count(*)",
          "count(%s word)",
          "count_if(%s flag)",
          "sum(%s small)",
          "sum(%s price)",
          "sum(%s small * 922337203685477580)",
          "sum(%s half)",
          "avg(%s small)",
          "avg(%s half)",
          "avg(%s day)",
          "min(%s half)",
          "max(%s word)",
          "min([small, part])",
          "max(%s price)",
          "max(%s small, 3)",
          "bool_and(flag)",
          "bool_or(%s flag)",
          "bit_and(small)",
          "bit_or(small)",
          "bit_xor(%s small)",
          "arg_min(word, shuffled)",
          "arg_max(small, shuffled)",
          "arg_max(word, shuffled, 2)",
          "median(%s small)",
          "median(%s word)",
          "median(day)",
          "median(price)",
          "quantile_cont(%s half, [0.75, 0.25])",
          "quantile_disc(%s small, [0.9, 0, 0.3])",
          "quantile_disc(word, -0.3)",
          "first(word ORDER BY small DESC, id)",
          "last(small ORDER BY word NULLS FIRST, id)",
          "any_value(word ORDER BY shuffled)",
          "list(small ORDER BY shuffled DESC)",
          "list(%s small ORDER BY small DESC)",
          "string_agg(%s word, '-' ORDER BY word)");

  /** Those whose last digits it can change. */
  private static final List<String> ROUNDED =
      List.of(
          "avg(%s price)",
          "product(%s 1 + half / 16)",
          "stddev(%s small)",
          "stddev_pop(half)",
          "var_pop(%s half)",
          "variance(price)",
          "covar_pop(small, half)",
          "covar_samp(%s small, half)",
          "corr(id, shuffled)",
          "regr_slope(small, id)",
          "regr_intercept(small, id)",
          "regr_r2(shuffled, id)");

  /** Functions that need a window whose order leaves no ties. */
  private static final List<String> POSITIONAL =
      List.of(
          "row_number()",
          "ntile(4)",
          "ntile(1 + step)",
          "lag(word)",
          "lead(small, step, -1)",
          "lag(word, step, 'none' IGNORE NULLS)",
          "lead(half, 2 IGNORE NULLS)",
          "first_value(word)",
          "last_value(small IGNORE NULLS)",
          "nth_value(word, step)",
          "nth_value(small, 2 IGNORE NULLS)",
          "first_value(word ORDER BY shuffled)",
          "nth_value(small, 2 ORDER BY shuffled DESC IGNORE NULLS)",
          "list(word)",
          "string_agg(small)",
          "any_value(word)");

  private static final List<String> RANKING =
      List.of("rank()", "dense_rank()", "percent_rank()", "cume_dist()");
  private static final List<String> RANKING_IN_FRAME =
      List.of(
          "row_number(ORDER BY shuffled)",
          "rank(ORDER BY small)",
          "percent_rank(ORDER BY word DESC)",
          "cume_dist(ORDER BY small)",
          "ntile(3 ORDER BY shuffled)",
          "lag(id ORDER BY shuffled)",
          "lead(id, 2, 0 ORDER BY shuffled)");

  private final List<InMemorySql> engines =
      List.of(new InMemorySql(4096, true), new InMemorySql(5, true));

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void groups(int seed) throws SQLException {
    Random random = new Random(seed);
    List<String> queries = new ArrayList<>();
    for (String key : List.of("part", "word, flag", "id // 2", "id < 0")) {
      for (String aggregate : Items.concat(UNORDERED, ROUNDED)) {
        String call = call(aggregate, "", random);
        queries.add(
            "SELECT concat_ws('/', %s) AS key, %s AS value FROM t GROUP BY %1$s"
                .formatted(key, call));
      }
    }
    queries.add("SELECT step AS key, mode(small ORDER BY shuffled) AS value FROM t GROUP BY step");
    compare(queries, random);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void frames(int seed) throws SQLException {
    Random random = new Random(seed);
    List<String> calls = new ArrayList<>();
    for (int round = 0; round < 4; round++) {
      for (String aggregate : Items.concat(UNORDERED, ROUNDED)) {
        calls.add(call(aggregate, window(random, random.nextBoolean()), random));
      }
      POSITIONAL.forEach(function -> calls.add(function + window(random, false)));
      RANKING.forEach(function -> calls.add(function + window(random, true)));
    }
    RANKING_IN_FRAME.forEach(
        function ->
            calls.add(
                function
                    + " OVER (PARTITION BY part ORDER BY id ROWS BETWEEN 4 PRECEDING AND step FOLLOWING)"));
    compare(Items.map(calls, "SELECT id AS key, %s AS value FROM t"::formatted), random);
  }

  private void compare(List<String> queries, Random random) throws SQLException {
    String table = table(random);
    engines.forEach(engine -> engine.createTable("t", table));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duckDb = connection.createStatement()) {
      duckDb.execute("SET threads = 1; CREATE TABLE t AS " + table);
      for (String query : queries) {
        List<String> expected = new ArrayList<>();
        try (ResultSet rows =
            duckDb.executeQuery(
                "SELECT concat(key, '|', coalesce(value::VARCHAR, 'NULL')) FROM (" + query + ")")) {
          while (rows.next()) {
            expected.add(rows.getString(1));
          }
        }
        for (InMemorySql engine : engines) {
          assertThat(engine.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(expected);
        }
      }
    }
  }

  private static String call(String aggregate, String window, Random random) {
    // DuckDB drops DISTINCT from a quantile with EXCLUDE, and has no FILTER on first or last OVER.
    boolean isQuantile = aggregate.startsWith("median") || aggregate.startsWith("quantile");
    boolean isEdge = aggregate.startsWith("first") || aggregate.startsWith("last");
    String distinct =
        isQuantile && window.contains("EXCLUDE") ? "" : pick(random, "", "", "DISTINCT");
    String filter = isEdge && !window.isEmpty() ? "" : pick(random, "", "", " FILTER (WHERE flag)");
    String call = aggregate.formatted(distinct) + filter + window;
    return ROUNDED.contains(aggregate) ? "round(%s + 0.00001234, 5) + 0".formatted(call) : call;
  }

  private static String window(Random random, boolean hasTies) {
    String unit =
        hasTies ? pick(random, "RANGE", "GROUPS") : pick(random, "ROWS", "ROWS", "RANGE", "GROUPS");
    // In DuckDB an offset of 0 can split the peers of a RANGE frame.
    String least = hasTies && unit.equals("RANGE") ? "1" : "0";
    String[] bounds = {
      "UNBOUNDED PRECEDING",
      pick(random, least, "2", "25", least + " + step") + " PRECEDING",
      "CURRENT ROW",
      pick(random, least, "3", least + " + step") + " FOLLOWING",
      "UNBOUNDED FOLLOWING"
    };
    int start = random.nextInt(bounds.length - 1);
    String end = bounds[random.nextInt(Math.max(1, start), bounds.length)];
    return " OVER (%s ORDER BY %s %s %s %s BETWEEN %s AND %s %s)"
        .formatted(
            pick(random, "", "PARTITION BY part", "PARTITION BY word, flag"),
            hasTies ? pick(random, "small", "half") : "shuffled",
            pick(random, "ASC", "DESC"),
            pick(random, "NULLS FIRST", "NULLS LAST"),
            unit,
            bounds[start],
            end.replace("25", "1"),
            pick(random, "", "", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"));
  }

  private static String table(Random random) {
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      rows.add(
          "(%d, %d, %d, %s, %s, %s, %s, %s)"
              .formatted(
                  id,
                  id * 37 % ROWS,
                  random.nextInt(5),
                  orNull(random, random.nextInt(3)),
                  orNull(random, random.nextInt(-9, 10)),
                  orNull(random, random.nextInt(-8, 20)),
                  orNull(random, pick(random, "'a'", "'bb'", "'é'", "'a longer word'")),
                  orNull(random, random.nextBoolean())));
    }
    return """
        SELECT id, shuffled, step, part, small, other / 2 AS half, (other * 1.25)::DECIMAL(9, 2) AS price,
          DATE '2026-01-01' + other AS day, word, flag
        FROM (VALUES %s) v(id, shuffled, step, part, small, other, word, flag)"""
        .formatted(String.join(", ", rows));
  }

  private static Object orNull(Random random, Object value) {
    return random.nextInt(6) == 0 ? "NULL" : value;
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
