package io.flatql;

import static io.flatql.FlatQLException.Code.AMBIGUOUS_NAME;
import static io.flatql.FlatQLException.Code.CANCELLED;
import static io.flatql.FlatQLException.Code.INVALID_PARAMETER;
import static io.flatql.FlatQLException.Code.INVALID_STATEMENT;
import static io.flatql.FlatQLException.Code.INVALID_VALUE;
import static io.flatql.FlatQLException.Code.LIMIT_EXCEEDED;
import static io.flatql.FlatQLException.Code.SYNTAX_ERROR;
import static io.flatql.FlatQLException.Code.TIMEOUT;
import static io.flatql.FlatQLException.Code.UNKNOWN_COLUMN;
import static io.flatql.FlatQLException.Code.UNKNOWN_FUNCTION;
import static io.flatql.Offices.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StatementTest {
  private static final String ENDLESS = "SELECT * FROM range(1000000000000000)";

  private final MockElasticsearch mock = Offices.mock();
  private final FlatQL flatql = FlatQL.connect(mock.client());
  private final Recorder recorder = new Recorder();

  private static final class Recorder implements StatementListener {
    final List<StatementStats> progress = new CopyOnWriteArrayList<>();
    final List<StatementStats> ends = new CopyOnWriteArrayList<>();
    final CompletableFuture<FlatQLException> outcome = new CompletableFuture<>();

    @Override
    public void onProgress(StatementStats soFar) {
      progress.add(soFar);
    }

    @Override
    public void onEnd(StatementStats total, FlatQLException failure) {
      ends.add(total);
      outcome.complete(failure);
    }
  }

  @Test
  void aParameterMayBeNamedAsAKeywordIs() {
    String sql =
        "SELECT CASE WHEN n < :end THEN n * :case END FROM range(9) t(n)"
            + " WHERE n BETWEEN :from AND :end ORDER BY n LIMIT :limit OFFSET :offset";
    Map<String, Integer> values = Map.of("from", 2, "end", 7, "case", 10, "limit", 1, "offset", 1);
    assertThat(flatql.query(sql, values).one().getLong(0)).isEqualTo(30);
  }

  @Test
  void aCellOfManyLinesIsAsWideAsItsLongest() {
    assertThat(flatql.query("SELECT E'abc\\nde' AS x")).hasToString("x\n---\nabc\nde\n(1 row)");
  }

  @Test
  void parametersComeBackAsTheyWent() {
    Object[] values = {
      "it's -- ?",
      true,
      7,
      7L,
      1.5f,
      2.5,
      new BigDecimal("1.50"),
      LocalDate.of(2026, 10, 1),
      Instant.parse("2026-10-01T01:02:03.123456789Z"),
      new Interval(1, 2, 3),
      List.of(1, 2),
      null
    };
    assertThat(flatql.query("SELECT " + "?, ".repeat(values.length), values).one().values())
        .containsExactly(values);
    assertThat(flatql.query("SELECT ? IS NULL", (Object[]) null).one().get(0)).isEqualTo(true);
  }

  @Test
  void parametersAreValuesAndNeverSql() {
    String sql = "SELECT name FROM employees WHERE name = :name OR company IN (:companies)";
    Map<String, ?> values = Map.of("name", "x' OR '1' = '1", "companies", List.of("FR"));
    assertThat(flatql.query(sql, values).rows(String.class)).containsExactly("Michel");
    assertThat(flatql.query("FROM employees WHERE age IN (?)", List.of()).rows()).isEmpty();
    failure(INVALID_PARAMETER, () -> flatql.query("SELECT ?, ?", 1));
    failure(INVALID_PARAMETER, () -> flatql.query("SELECT ?", 1, 2));
    failure(INVALID_PARAMETER, () -> flatql.query("SELECT ?", new Object()));
  }

  @Test
  void faultsShowTheirPlaceAndTheNearestNames() {
    FlatQLException unknown =
        failure(UNKNOWN_COLUMN, () -> flatql.query("SELECT name,\n  e.compnay FROM employees e"));
    assertThat(List.of(unknown.line(), unknown.column())).containsExactly(2, 3);
    assertThat(unknown).hasMessageContainingAll("Did you mean e.company", "line 2, column 3");
    assertThat(failure(UNKNOWN_FUNCTION, () -> flatql.query("SELECT lowr('A')")))
        .hasMessageContaining("lower");
    assertThat(failure(SYNTAX_ERROR, () -> flatql.sql("SELECT 1\nFROM t WHERE")).line())
        .isEqualTo(2);
  }

  @Test
  void oneAndFirstSayHowManyRowsTheyNeed() {
    QueryResult none = flatql.query("FROM offices WHERE false");
    QueryResult all = flatql.query("SELECT id FROM offices ORDER BY rank");
    assertThat(none.first()).isEmpty();
    assertThat(all.first().orElseThrow().getString("ID")).isEqualTo("UK");
    failure(INVALID_VALUE, none::one);
    assertThat(failure(INVALID_VALUE, all::one)).hasMessageContaining("3");
  }

  @Test
  void rowFindsColumnsByNameOrPosition() {
    Row row = flatql.query("SELECT 1 AS a, 2 AS a, NULL AS total").one();
    assertThat(List.of(row.isNull(0), row.isNull("total"))).containsExactly(false, true);
    failure(AMBIGUOUS_NAME, () -> row.get("a"));
    failure(UNKNOWN_COLUMN, () -> row.get(3));
    assertThat(failure(UNKNOWN_COLUMN, () -> row.get("totl"))).hasMessageContaining("total");
  }

  @Test
  void resultPrintsAsATable() {
    assertThat(flatql.query("SELECT id, nullif(rank, 2) AS rank FROM offices ORDER BY id"))
        .hasToString(
            """
            id  rank
            --  ----
            FR  NULL
            GE  3
            UK  1
            (3 rows)""");
  }

  @Test
  void columnsAreKnownWithoutRunning() {
    assertThat(
            flatql
                .sql(
                    "SELECT range AS n, 'a'::INTEGER AS bad FROM range(1000000000000000) ORDER BY 1")
                .columns())
        .hasToString("[n BIGINT, bad INTEGER]");
    assertThat(flatql.sql("EXPLAIN ANALYZE FROM offices").columns())
        .hasToString("[explain VARCHAR]");
    assertThat(flatql.sql("SHOW TABLES").columns())
        .isEqualTo(flatql.query("SHOW TABLES").columns());
    assertThat(flatql.from("offices").listener(recorder).columns())
        .hasToString("[id VARCHAR, rank INTEGER]");
    assertThat(recorder.ends.get(0).rowsFetched()).isZero();
  }

  @Test
  void statementsLimitsReplaceTheInstances() {
    Relation limited =
        FlatQL.builder(mock.client()).fetchLimit(3).build().from("employees").as("e");
    assertThat(failure(LIMIT_EXCEEDED, limited::fetch))
        .hasMessageContainingAll("employees as e", "fetchLimit");
    assertThat(limited.fetchLimit(4).fetch().rows()).hasSize(4);
    failure(
        LIMIT_EXCEEDED, () -> flatql.from("employees").fetchLimit(1).stream().forEach(row -> {}));
    failure(
        TIMEOUT,
        () -> flatql.sql(ENDLESS).select("sum(range)").timeout(Duration.ofMillis(20)).fetch());
    failure(INVALID_PARAMETER, () -> limited.timeout(Duration.ZERO));
  }

  @Test
  void cancellerEndsAStreamThatIsStillStarting() {
    mock.faults().goSilent();
    Canceller canceller = new Canceller();
    Relation stuck = flatql.from("offices").cancelledBy(canceller);
    CompletableFuture<FlatQLException> starting =
        CompletableFuture.supplyAsync(() -> failure(CANCELLED, stuck::stream));
    awaitARequest();
    canceller.cancel();
    starting.join();
    mock.faults().heal();
    failure(CANCELLED, stuck::fetch);
    assertThat(flatql.from("offices").fetch().rows()).hasSize(3);
  }

  @Test
  void cancellingTheFutureEndsTheStatement() {
    mock.faults().goSilent();
    CompletableFuture<QueryResult> result = flatql.from("offices").listener(recorder).fetchAsync();
    awaitARequest();
    result.cancel(false);
    assertThat(recorder.outcome.join().code()).isEqualTo(CANCELLED);
    mock.faults().heal();
    assertThat(flatql.from("offices").fetchAsync().join().rows()).hasSize(3);
  }

  @Test
  void closedStreamFailsRatherThanEndsEarly() {
    RowStream rows = flatql.sql(ENDLESS).listener(recorder).stream();
    Iterator<Row> iterator = rows.iterator();
    Row first = iterator.next();
    failure(INVALID_STATEMENT, rows::iterator);
    rows.close();
    failure(CANCELLED, () -> iterator.forEachRemaining(row -> {}));
    assertThat(first.getLong(0)).isZero();
    assertThat(recorder.ends).hasSize(1);
    assertThat(recorder.outcome.join()).isNull();
  }

  @Test
  void closingTheJavaStreamEndsTheStatement() {
    try (Stream<Long> numbers = flatql.sql(ENDLESS).listener(recorder).stream().rows(Long.class)) {
      assertThat(numbers.limit(3).toList()).containsExactly(0L, 1L, 2L);
    }
    assertThat(recorder.ends).hasSize(1);
  }

  @Test
  void closingTheInstanceCancelsItsStatements() {
    try (RowStream rows = flatql.stream(ENDLESS)) {
      flatql.close();
      failure(CANCELLED, () -> rows.forEach(row -> {}));
    }
    failure(CANCELLED, () -> flatql.query("SELECT 1"));
    assertThat(FlatQL.connect(mock.client()).query("FROM offices").rows()).hasSize(3);
  }

  @Test
  void listenersOfTheInstanceAndOfTheStatementGetItsFigures() {
    List<StatementStats> own = new ArrayList<>();
    StatementListener faulty =
        new StatementListener() {
          @Override
          public void onEnd(StatementStats total, FlatQLException failure) {
            own.add(total);
            throw new IllegalStateException();
          }
        };
    String sql = "SELECT DISTINCT company FROM employees WHERE age > ?";
    FlatQL.builder(mock.client()).listener(recorder).build().sql(sql, 35).listener(faulty).fetch();

    assertThat(recorder.progress).isNotEmpty();
    assertThat(recorder.ends)
        .singleElement()
        .satisfies(
            total -> {
              assertThat(total.statement()).isEqualTo(sql);
              assertThat(List.of(total.rowsFetched(), total.rowsReturned()))
                  .containsExactly(3L, 3L);
              assertThat(List.of(total.requests(), total.bytesFetched()))
                  .allMatch(count -> count > 0);
              assertThat(own).extracting(StatementStats::id).containsExactly(total.id());
            });
  }

  private void awaitARequest() {
    while (mock.requests().isEmpty() && !Thread.currentThread().isInterrupted()) {
      Thread.onSpinWait();
    }
  }
}
