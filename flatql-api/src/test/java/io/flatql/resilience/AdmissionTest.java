package io.flatql.resilience;

import static io.flatql.FlatQLException.Code.LIMIT_EXCEEDED;
import static io.flatql.FlatQLException.Code.MEMORY_LIMIT;
import static io.flatql.FlatQLException.Code.TIMEOUT;
import static io.flatql.resilience.Expectations.assertFails;
import static io.flatql.resilience.Expectations.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.Canceller;
import io.flatql.FlatQL;
import io.flatql.FlatQLBuilder;
import io.flatql.MemoryReservation;
import io.flatql.QueryResult;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.StatementListener;
import io.flatql.StatementStats;
import io.flatql.testkit.mock.MockElasticsearch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements share a budget of 16 MB. */
class AdmissionTest {
  private static final int MEGABYTE = 1 << 20;

  /** Its parameter is the size of the result, in kilobytes. */
  private static final String ROWS = "SELECT i, repeat('x', 1000) || i FROM range(?) t(i)";

  private final MockElasticsearch mock = new MockElasticsearch();
  private final FlatQLBuilder builder = FlatQL.builder(mock.client()).memoryLimit(16 * MEGABYTE);
  private final FlatQL flatql = builder.build();

  @Test
  void resultsThatFitOnlyOneAtATimeAllSucceed() {
    assertThat(atOnce(12, flatql.sql(ROWS, 11_000)))
        .allSatisfy(result -> assertThat(result.join().rows()).hasSize(11_000));
  }

  @Test
  void sortsThatMayNotSpillSucceedTogetherIfTheyDoAlone() {
    Relation sort =
        builder
            .withoutSpilling()
            .build()
            .sql("SELECT count(*) FROM (" + ROWS + " ORDER BY 2 OFFSET 1)", 3_000);
    assertThat(sort.fetch().one().getLong(0)).isEqualTo(2_999);

    assertThat(atOnce(12, sort))
        .allSatisfy(result -> assertThat(result.join().one().getLong(0)).isEqualTo(2_999));
  }

  @Test
  void aLookupDoesNotWaitBehindReports() {
    mock.load("shops", "{\"id\": 1}");
    CompletableFuture<Void> release = new CompletableFuture<>();
    AtomicInteger started = new AtomicInteger();
    Set<Long> waited = ConcurrentHashMap.newKeySet();
    StatementListener stuckOnSpilling =
        new StatementListener() {
          @Override
          public void onStart(StatementStats start) {
            started.incrementAndGet();
          }

          @Override
          public void onWait(StatementStats soFar, Duration time) {
            waited.add(soFar.id());
          }

          @Override
          public void onSpill(StatementStats soFar, String operator, long bytes) {
            release.join();
          }
        };
    Relation report =
        flatql.sql("SELECT count(*) FROM (FROM range(1000000) ORDER BY -range OFFSET 1)");
    Canceller canceller = new Canceller();
    List<CompletableFuture<QueryResult>> reports =
        atOnce(200, report.listener(stuckOnSpilling).cancelledBy(canceller));
    try {
      eventually("the reports have started", () -> started.get() == 200);

      for (int i = 0; i < 20; i++) {
        assertThat(flatql.query("FROM shops WHERE id = 1").rows()).hasSize(1);
      }
      assertThat(reports).noneMatch(CompletableFuture::isDone);
    } finally {
      canceller.cancel();
      release.complete(null);
    }
    eventually("the reports end", () -> reports.stream().allMatch(CompletableFuture::isDone));
    assertThat(waited).hasSizeGreaterThan(100);
  }

  @Test
  void oneThreadCanOpenMoreLargeStreamsThanThereAreSlots() {
    List<RowStream> streams = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      streams.add(flatql.stream(ROWS, 1_000));
    }

    assertThat(streams).allSatisfy(rows -> assertThat(rows.rows().count()).isEqualTo(1_000));
  }

  @Test
  void aWaitForMemoryEndsWithTheTimeOutOrWhenTheMemoryIsFree() {
    Relation large = flatql.sql(ROWS, 10_000);
    CompletableFuture<QueryResult> patient;
    try (RowStream other = flatql.stream("FROM range(10)");
        MemoryReservation memory = other.reserveMemory()) {
      assertThat(memory.tryResize(15 * MEGABYTE)).isFalse();
      assertThat(memory.tryResize(9 * MEGABYTE)).isTrue();

      assertFails(() -> large.timeout(Duration.ofMillis(300)).fetch(), TIMEOUT);
      patient = large.fetchAsync();
    }

    assertThat(patient.join().rows()).hasSize(10_000);
  }

  @Test
  void dictionariesShareHalfOfTheBudget() {
    for (String name : List.of("a", "b")) {
      flatql.registerDictionary(name, flatql.sql(ROWS, 5_000), "i", Duration.ofHours(1));
    }
    assertThat(flatql.query("SELECT dictHas('a', 1)").one().getBoolean(0)).isTrue();
    assertFails(() -> flatql.query("SELECT dictHas('b', 1)"), MEMORY_LIMIT, "dictionary b");

    flatql.registerDictionary("a", flatql.sql(ROWS, 1), "i", Duration.ofHours(1));

    assertThat(flatql.query("SELECT dictHas('b', 1)").one().getBoolean(0)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat(s, 5)",
        "s || s || s || s || s",
        "[s, s, s, s, s]",
        "lpad(s, 5000000, 'x')",
        "string_split(s, '')",
        "regexp_extract_all(s, '.')",
        "list_sort(range(length(s) // 3))"
      })
  void aFunctionsResultIsRefusedBeforeItOutgrowsTheBudget(String call) {
    String sql = "SELECT " + call + " FROM (SELECT repeat('a', 1000000 + i) s FROM range(1) t(i))";

    assertFails(() -> flatql.query(sql), LIMIT_EXCEEDED, "4 MB", "memoryLimit");
  }

  @Test
  void aBatchWhoseFunctionsBuildTooMuchIsEvaluatedInParts() {
    String sql =
        "SELECT sum(length(repeat('x', 5000 + i))) FROM range(3000) t(i) WHERE length(repeat('y', 5000 + i)) % 2 = 1";

    assertThat(flatql.query(sql).one().getLong(0)).isEqualTo(1500 * 6500);
  }

  /** Each would run for seconds or minutes, on one row. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "regexp_matches(s, '(a|b){1,1000}c')",
        "s LIKE '%' || repeat('a_', 50000) || 'c%'",
        "levenshtein(s[1:30000], s[2:30000]) + levenshtein(s[1:30000], s[3:30000])",
        "translate(s, repeat('b', 1000000), '')",
        "trim(s, repeat('b', 1000000) || 'a')"
      })
  void aTimeOutEndsACostlyFunction(String call) {
    Relation costly =
        flatql.sql(
            "SELECT " + call + " FROM (SELECT repeat('a', 1000000 + i) s FROM range(1) t(i))");

    assertFails(() -> costly.timeout(Duration.ofMillis(200)).fetch(), TIMEOUT);
  }

  @Test
  void aTimeOutEndsTheParsingOfALongStatement() {
    FlatQL hurried = FlatQL.builder(mock.client()).timeout(Duration.ofMillis(1)).build();

    assertFails(() -> hurried.sql("SELECT " + "1 + 2, ".repeat(20_000) + "3"), TIMEOUT);
  }

  /** A search that starts again at each offset would take minutes. */
  @Test
  void aLongTextIsFoundInALongerOneInLinearTime() {
    String sql =
        """
        SELECT contains(s, p), strpos(s || 'bc', p), locate(p, s || 'b', 5), s LIKE '%' || p || '%',
               replace(s || 'b-' || p, p, '+')[799999:], len(string_split(s || 'b', p))
        FROM (SELECT repeat('a', 1000000 + i) s, repeat('a', 200000 + i) || 'b' p FROM range(1) t(i))
        """;

    assertThat(FlatQL.connect(mock.client()).query(sql).one().toMap().values())
        .containsExactly(false, 800_001L, 800_001L, false, "aa+-+", 2L);
  }

  private static List<CompletableFuture<QueryResult>> atOnce(int count, Relation statement) {
    return Stream.generate(statement::fetchAsync).limit(count).toList();
  }
}
