package io.flatql;

import static io.flatql.BucketAggregateTest.fetched;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Random steps of times and numbers group alike in buckets and in the engine. */
class StepKeysPropertyTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String INDEX = "step_keys";
  private static final int ROWS = 600;

  /** Changes of the clocks, the ends of months, and times before 1970. */
  private static final List<String> MOMENTS =
      List.of(
          "2026-03-29T01:00:00Z",
          "2026-10-25T01:00:00Z",
          "2026-11-01T06:00:00Z",
          "2026-04-04T15:00:00Z",
          "2018-11-04T03:00:00Z",
          "2024-02-29T23:00:00Z",
          "2025-12-31T23:30:00Z",
          "1985-12-31T18:30:00Z",
          "1970-01-01T00:00:00Z");

  private final Random random = new Random(Integer.getInteger("flatql.seed", 1));

  @AfterAll
  static void delete() {
    CLUSTER.deleteIndex(INDEX);
  }

  @Test
  void bucketsGiveTheGroupsOfTheRows() {
    CLUSTER.createIndex(
        INDEX,
        """
        {"mappings": {"properties": {"t": {"type": "date"}, "nanos": {"type": "date_nanos"},
          "n": {"type": "long"}, "f": {"type": "float"}, "d": {"type": "double"}}}}""");
    CLUSTER.load(INDEX, Stream.generate(this::document).limit(ROWS).toList());
    FlatQL flatql = FlatQL.connect(CLUSTER.client());
    int statements = Integer.getInteger("flatql.statements", 50);
    int pushed = 0;
    for (int i = 0; i < statements; i++) {
      String keys = random.nextInt(4) == 0 ? key() + ", " + key() : key();
      String sql = "SELECT " + keys + ", count(*), min(n) FROM step_keys GROUP BY ALL";
      try {
        pushed += fetched(flatql, sql) < ROWS ? 1 : 0;
      } catch (AssertionError difference) {
        throw new AssertionError(sql, difference);
      }
    }
    assertThat(pushed).isGreaterThan(statements * 3 / 4);
  }

  private String key() {
    String width =
        "INTERVAL "
            + any("15 MINUTES", "7 HOURS", "1 DAY", "3 DAYS", "1 WEEK", "2 MONTHS", "6 MONTHS");
    String unit = any("'year'", "'quarter'", "'month'", "'week'", "'day'", "'hour'", "'isoyear'");
    String number = any("n", "f", "d", "(n + 3)", "(7 - d)", "(2 * n)");
    String size = any("10", "0.1", "2.5", "7", "-4");
    return any(
        "date_trunc(" + unit + ", " + time() + ")",
        "date_part(" + unit + ", " + time() + ")",
        "time_bucket(" + width + ", " + time() + ")",
        "time_bucket(" + width + ", " + time() + ", " + shift() + ")",
        "time_bucket(" + width + ", " + any("t", "nanos") + ", " + zone() + ")",
        "(" + time() + ")::DATE",
        "strftime(" + time() + ", " + any("'%Y'", "'%G-%V'", "'%b %p'", "'%U'") + ")",
        any("floor", "ceil", "round")
            + "(epoch("
            + time()
            + ") / "
            + any("3600", "86400", "1000.5")
            + ")",
        any("floor", "ceil", "round", "trunc") + "(" + number + " / " + size + ")",
        any(
            "n // 10",
            "n - n % 25",
            "(d / 8)::INTEGER",
            "round(d, 1)",
            "floor(log10(abs(n) + 1))"));
  }

  private String time() {
    String column = any("t", "t", "nanos");
    return any(
        column,
        column + any(" + ", " - ") + shift(),
        column + " AT TIME ZONE " + zone(),
        "(" + column + " AT TIME ZONE " + zone() + ")" + any(" + ", " - ") + shift());
  }

  private String shift() {
    return "INTERVAL " + any("1 DAY", "90 MINUTES", "1 MONTH", "'1 month 2 hours'", "3 MONTHS");
  }

  private String zone() {
    return any(
        "'UTC'",
        "'Europe/Berlin'",
        "'America/New_York'",
        "'America/Sao_Paulo'",
        "'Asia/Kathmandu'",
        "'Australia/Lord_Howe'");
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Map<String, Object> document() {
    Instant time =
        Instant.parse(MOMENTS.get(random.nextInt(MOMENTS.size())))
            .plus(Duration.ofMinutes(15L * (random.nextInt(100) - 50)))
            .plusMillis(random.nextInt(3) - 1);
    Map<String, Object> document = new HashMap<>();
    document.put("t", time.toString());
    if (time.isAfter(Instant.EPOCH)) {
      document.put("nanos", time.plusNanos(random.nextBoolean() ? 0 : 999_999).toString());
    }
    document.put("n", random.nextInt(200) - 60);
    document.put("f", random.nextInt(100) / 10.0);
    document.put("d", (random.nextInt(300) - 50) / 20.0);
    document.keySet().removeIf(name -> random.nextInt(20) == 0);
    return document;
  }
}
