package io.flatql.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.testkit.mock.MockElasticsearch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Mutated statements give rows or a failure that is not FlatQL's own fault. Most mutations keep the
 * syntax, so they reach the binder, the optimiser and the operators. The long form: {@code
 * -Dflatql.test.mutations=50000}.
 */
class StatementFuzzTest {
  private static final int MUTATIONS = Integer.getInteger("flatql.test.mutations", 1500);
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|[\\w.]+|[<>=!|:]+|\\S");
  private static final Pattern OPERAND = Pattern.compile("(\\w\\.)?(n|s|d|ts|l|o|k)|\\d+|'.*'");

  private static final List<String> SEEDS =
      """
      SELECT a.n, b.s FROM t a LEFT JOIN t b ON a.n = b.n AND b.d > 1 WHERE a.s LIKE 'a%' ORDER BY 1, b.s LIMIT 3 OFFSET 1
      SELECT s, sum(n) FILTER (WHERE d > 0), list(d ORDER BY n) FROM t GROUP BY ROLLUP (s, n) HAVING count(DISTINCT d) > 0
      SELECT n, lag(s, 1, 'z') OVER w, sum(d) OVER (ORDER BY n RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) FROM t WINDOW w AS (PARTITION BY s ORDER BY ts) QUALIFY rank() OVER w < 3
      SELECT n, (SELECT max(b.d) FROM t b WHERE b.n < a.n) FROM t a WHERE a.s IN (SELECT s FROM t c WHERE c.d <> a.d) OR NOT EXISTS (SELECT 1 FROM t b WHERE b.s = a.s)
      WITH RECURSIVE r(k) AS (SELECT 1 UNION SELECT k + 1 FROM r WHERE k < 4) SELECT k, s FROM r FULL JOIN t ON k = n
      WITH c AS (SELECT n, s, d FROM t WHERE n > 0) SELECT n, s FROM c EXCEPT ALL SELECT n, s FROM c WHERE d < 2 UNION SELECT 1, 'a' ORDER BY 1
      SELECT a.n, b.d FROM t a ASOF LEFT JOIN t b ON a.s = b.s AND a.ts >= b.ts
      SELECT n, k, l[1], o.x FROM t, UNNEST(l) u(k) WHERE l = 2 ORDER BY k DESC NULLS FIRST
      SELECT DISTINCT ON (s) s, CASE n WHEN 1 THEN d ELSE 0 END, CAST(d AS DECIMAL(9, 2)), date_trunc('day', ts) FROM t ORDER BY s, n
      SELECT * FROM t a, LATERAL (SELECT b.n AS k FROM t b WHERE b.d >= a.d ORDER BY b.n LIMIT 1) c WHERE k BETWEEN 0 AND 5
      SELECT * EXCLUDE (l) REPLACE (n + 1 AS n) FROM t a JOIN (VALUES (1, 'a'), (2, 'b')) v(n, k) USING (n) WHERE d > ALL (SELECT n FROM t)
      SELECT a.s, count(*), min(b.ts), quantile_cont(b.d, 0.5) FROM t a JOIN t b ON a.l = b.n JOIN t c ON c.s = b.s GROUP BY ALL ORDER BY 2 LIMIT 2
      SELECT substring(s, n, 2) AS k, ts + INTERVAL '1 day', coalesce(n, 0) / 2, unnest(l) FROM t a ANTI JOIN range(3) r(i) ON i = n WHERE k IN ('a', 'b')
      """
          .lines()
          .toList();

  /** What an operand may become. The operand itself stands in place of {@code @}. */
  private static final List<String> OPERANDS =
      List.of(
          """
          n;s;d;ts;l;o;k;a.n;b.s;a;a.*;*;_id;_score;NULL;TRUE;0;-1;1e308;0.5;9223372036854775807;
          -9223372036854775808;99999999999999999999999;'';'2024-02-29';'NaN'::DOUBLE;[];[NULL];[@];
          [[@], []];{'x': @};(@, @);INTERVAL 1 MONTH;DATE '9999-12-31';-@;(NOT @);(@ IS NULL);(@ + n);
          (@ || s);(@ = l);(@ IN (1, NULL));(@ BETWEEN n AND d);@::VARCHAR;@::BIGINT;@::DATE;@::INT[];
          @::DECIMAL(38, 10);TRY_CAST(@ AS TIMESTAMP);(@)[1];(@).x;sum(@);max(@);count(*);list(@);
          mode(@);median(@);grouping(@);unnest(@);unnest([@]);row_number() OVER ();first(@) OVER (ORDER BY @);
          sum(@) OVER ();(SELECT @);(SELECT max(@));(SELECT count(*) FROM t z WHERE z.n = @);
          (SELECT @ FROM t LIMIT 1);(SELECT @ UNION SELECT NULL LIMIT 1);EXISTS (SELECT @ FROM t z GROUP BY 1);
          (@ IN (SELECT n FROM t));(@ = ANY (l));coalesce(@, n);nullif(@, @);if(n > 1, @, NULL);
          greatest(@, d);round(@, n);len(@);lower(@);MATCH(s, @);list_sort(@);time_bucket(@, ts)"""
              .split(";\\s*"));

  private static final List<List<String>> ALIKE =
      List.of(
          List.of("LEFT", "RIGHT", "FULL", "INNER", "SEMI", "ANTI", "ASOF"),
          List.of("=", "<", ">", ">=", "<>", "IS NOT DISTINCT FROM", "+", "/", "||"),
          List.of("AND", "OR", "AND NOT"),
          List.of("UNION", "EXCEPT", "INTERSECT"),
          List.of("WHERE", "HAVING", "QUALIFY"),
          List.of("RANGE", "ROWS", "GROUPS"),
          List.of("SELECT", "SELECT DISTINCT"),
          List.of("sum", "max", "min", "count", "list", "lag", "coalesce", "avg", "string_agg"),
          List.of("t", "(FROM t LIMIT 2)", "(FROM t WHERE FALSE)", "(SELECT DISTINCT * FROM t)"));

  @Test
  void noMutationCausesAnInternalError() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.load(
        "t",
        "{\"n\": 1, \"s\": \"a\", \"d\": 1.5, \"ts\": \"2024-01-01T10:00:00Z\", \"l\": [1, 2], \"o\": {\"x\": 1}}",
        "{\"n\": 2, \"s\": \"a\", \"d\": -2.5, \"ts\": \"2024-03-01T00:00:00Z\", \"l\": [2]}",
        "{\"n\": 2, \"s\": \"\"}",
        "{}");
    FlatQL flatql =
        FlatQL.builder(mock.client()).timeout(Duration.ofSeconds(2)).memoryLimit(16 << 20).build();
    SEEDS.forEach(flatql::query);
    Random random = new Random(Long.getLong("flatql.test.seed", 1));
    Map<String, String> faults = new TreeMap<>();
    int answered = 0;
    for (int i = 0; i < MUTATIONS; i++) {
      String sql = mutate(pick(SEEDS, random), random);
      try {
        assertThat(flatql.query(sql).toString()).isNotEmpty();
        answered++;
      } catch (FlatQLException failure) {
        Expectations.ownFault(failure)
            .ifPresent(
                place -> faults.putIfAbsent(place, failure.getMessage() + "\n" + sql + "\n"));
      }
    }
    assertThat(faults).isEmpty();
    assertThat(answered).isGreaterThan(MUTATIONS / 10);
  }

  private static String mutate(String seed, Random random) {
    List<String> tokens =
        new ArrayList<>(TOKEN.matcher(seed).results().map(MatchResult::group).toList());
    for (int changes = 1 + random.nextInt(3); changes > 0; ) {
      int place = random.nextInt(tokens.size());
      String token = tokens.get(place);
      tokens.set(place, replacement(token, tokens, random));
      changes -= token.equals(tokens.get(place)) ? 0 : 1;
    }
    return String.join(" ", tokens);
  }

  private static String replacement(String token, List<String> tokens, Random random) {
    if (random.nextInt(60) == 0) {
      return random.nextBoolean() ? "" : pick(tokens, random);
    }
    if (OPERAND.matcher(token).matches()) {
      String inner = random.nextBoolean() ? token : pick(OPERANDS, random).replace("@", token);
      return pick(OPERANDS, random).replace("@", inner);
    }
    return ALIKE.stream()
        .filter(words -> words.contains(token))
        .findFirst()
        .map(words -> pick(words, random))
        .orElse(token);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
