package io.flatql;

import static io.flatql.FlatQLException.Code.INVALID_VALUE;
import static io.flatql.FlatQLException.Code.TYPE_MISMATCH;
import static io.flatql.FlatQLException.Code.UNKNOWN_COLUMN;
import static io.flatql.FlatQLException.Code.UNKNOWN_TABLE;
import static io.flatql.Offices.failure;
import static io.flatql.Offices.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DictionaryTest {
  private static final Duration DAY = Duration.ofDays(1);

  private final MockElasticsearch mock = Offices.mock();
  private final FlatQL flatql = FlatQL.connect(mock.client());

  @BeforeEach
  void register() {
    mock.load("employees", "{\"name\": \"Zoe\"}");
    flatql.registerDictionary("offices", flatql.from("offices"), "id", DAY);
  }

  @Test
  void missingKeyIsNull() {
    Relation looked =
        flatql.sql(
            """
            SELECT name, dictGet('offices', 'rank', company), dictHas('Offices', company),
              dictGetOrDefault('offices', 'RANK', company, 0)
            FROM employees WHERE name > 'M' ORDER BY name""");
    assertThat(lines(looked))
        .containsExactly("Mary-null-false-0", "Michel-2-true-2", "Zoe-null-false-0");
  }

  @Test
  void defaultIsForAMissingKeyAndNotForANullAttribute() {
    flatql.registerDictionary(
        "d", flatql.sql("FROM (VALUES (1, NULL), (NULL, 'x'), (NULL, 'y')) t(k, v)"), "k", DAY);
    assertThat(
            lines(
                flatql.sql(
                    "SELECT dictGetOrDefault('d', 'v', k, 'none') FROM (VALUES (1), (2), (NULL)) t(k) ORDER BY k")))
        .containsExactly("null", "none", "none");
  }

  @Test
  void isLoadedOnceForAllThreadsAndThenSendsNothing() {
    AtomicInteger loads = new AtomicInteger();
    StatementListener counter =
        new StatementListener() {
          @Override
          public void onEnd(StatementStats total, FlatQLException failure) {
            loads.incrementAndGet();
          }
        };
    flatql.registerDictionary("offices", flatql.from("offices").listener(counter), "id", DAY);
    Relation rank = flatql.sql("SELECT dictGet('offices', 'rank', ?)", "GE");
    List<CompletableFuture<QueryResult>> runs = Stream.generate(rank::fetchAsync).limit(8).toList();
    assertThat(runs).allSatisfy(run -> assertThat(run.join().one().get(0)).isEqualTo(3));
    mock.clearRequests();
    rank.fetch();
    assertThat(loads).hasValue(1);
    assertThat(mock.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "dictGet('offices', 'rank', company) = 1; John Lucy",
        "dictGet('offices', 'rank', company) <> 1; Michel",
        "dictGet('offices', 'rank', company) IS NULL; Mary Zoe",
        "NOT dictHas('offices', company); Mary Zoe",
        "dictGetOrDefault('offices', 'rank', company, 5) > 1; Mary Michel Zoe",
        "dictGet('offices', 'rank', company) = 2 OR age = 50; Mary Michel",
        "dictHas('offices', company) AND age < 50; Lucy Michel"
      })
  void filterIsPushedAsTheMatchingKeys(String condition, String names) {
    QueryResult result =
        flatql.from("employees").where(condition).orderBy("name").select("name").fetch();
    assertThat(result.rows(String.class)).containsExactly(names.split(" "));
    assertThat(result.explain().fetch("employees").rows()).isEqualTo(result.rows().size());
  }

  @Test
  void filterThatTheKeyDoesNotSettleIsCheckedRowByRow() {
    Relation names = flatql.from("employees").orderBy("name");
    assertThat(lines(names.where("dictGet('offices', 'rank', company) * 35 > age").select("name")))
        .containsExactly("Lucy", "Michel");
    // It overflows only for GE, where nobody works.
    assertThat(
            lines(
                names
                    .where("dictGet('offices', 'rank', company) * 1000000000 > 1000000000")
                    .select("name")))
        .containsExactly("Michel");
  }

  @Test
  void keysAreConvertedAsInAComparison() {
    flatql.registerDictionary("ranks", flatql.from("offices"), "rank", DAY);
    flatql.registerDictionary("texts", flatql.sql("SELECT '7' AS k"), "k", DAY);
    assertThat(
            lines(
                flatql.sql(
                    "SELECT dictGet('ranks', 'id', 2), dictHas('ranks', 5000000000), dictGet('ranks', 'id', '3'), dictHas('texts', 7), dictHas('ranks', NULL)")))
        .containsExactly("FR-false-GE-true-false");
    failure(TYPE_MISMATCH, () -> flatql.query("SELECT dictHas('ranks', 1.5)"));
    failure(TYPE_MISMATCH, () -> flatql.query("SELECT dictHas('ranks', [1])"));
  }

  @Test
  void emptyDictionaryHasNothing() {
    flatql.registerDictionary("none", flatql.from("offices").limit(0), "id", DAY);
    assertThat(
            lines(
                flatql
                    .from("offices")
                    .where("NOT dictHas('none', id)")
                    .select("dictGet('none', 'rank', id)")))
        .containsExactly("null", "null", "null");
  }

  @Test
  void faultsNameTheDictionary() {
    flatql.registerDictionary("staff", flatql.from("employees"), "company", DAY);
    assertThat(failure(INVALID_VALUE, () -> flatql.query("SELECT dictHas('staff', 'FR')")))
        .hasMessageContainingAll("staff", "'UK'");
    assertThat(failure(UNKNOWN_TABLE, () -> flatql.query("SELECT dictHas('ofices', 'FR')")))
        .hasMessageContaining("Did you mean offices");
    assertThat(
            failure(UNKNOWN_COLUMN, () -> flatql.query("SELECT dictGet('offices', 'rnk', 'FR')")))
        .hasMessageContaining("Did you mean rank");
    flatql.registerDictionary(
        "itself", flatql.sql("SELECT dictHas('itself', true) AS k"), "k", DAY);
    failure(UNKNOWN_TABLE, () -> flatql.query("SELECT dictHas('itself', true)"));
  }

  @Test
  void rowsThatAreTooOldAreNeverUsed() {
    flatql.registerDictionary("offices", flatql.from("offices"), "id", Duration.ofNanos(1));
    Relation hasSpain = flatql.sql("SELECT dictHas('offices', 'ES')");
    assertThat(lines(hasSpain)).containsExactly("false");
    mock.load("offices", "{\"id\": \"ES\"}");
    assertThat(lines(hasSpain)).containsExactly("true");
    mock.deleteIndex("offices");
    assertThat(failure(UNKNOWN_TABLE, hasSpain::fetch)).hasMessageContaining("dictionary offices");
  }
}
