package io.flatql.resilience;

import static io.flatql.FlatQLException.Code.CLUSTER_ERROR;
import static io.flatql.resilience.Expectations.assertAllFreed;
import static io.flatql.resilience.Expectations.assertFails;
import static io.flatql.resilience.Expectations.eventually;
import static io.flatql.resilience.Expectations.openContexts;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.FaultProxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The long form: {@code -Dflatql.test.faultyStatements=1000}. */
class FaultyClusterTest {
  private static final int STATEMENTS = Integer.getInteger("flatql.test.faultyStatements", 63);

  /** Enough to be read in pages of ES|QL, and aggregated in ranges. */
  private static final int LARGE_ROWS = 30_000;

  /** A point in time whose opening reply was lost expires, and a node looks once a minute. */
  private static final Duration EXPIRY = Duration.ofSeconds(100);

  private final TestCluster cluster = TestCluster.shared();
  private final FaultProxy proxy = FaultProxy.to(cluster.url());
  private final FlatQL flatql = FlatQL.connect(cluster.newClient(proxy.url()));

  @BeforeEach
  void createLedger() {
    Ledger.create(cluster, 2, 0);
  }

  @AfterEach
  void closeProxy() {
    proxy.close();
  }

  @Test
  void oneFailedRequestInTenChangesNoAnswer() throws SQLException {
    Map<String, List<String>> answers = Ledger.answers();
    List<String> failures = new ArrayList<>();
    proxy.faults().failRandomly(0.1, 7);
    for (int i = 0; i < STATEMENTS; i++) {
      String sql = Ledger.STATEMENTS.get(i % Ledger.STATEMENTS.size());
      try {
        assertThat(Ledger.answer(flatql, sql, i % 2 == 0)).as(sql).isEqualTo(answers.get(sql));
      } catch (FlatQLException failure) {
        failures.add(sql + ": " + failure.getMessage());
      }
    }
    System.out.printf(
        "%d of %d statements failed; %d of %d requests were made to fail; %d contexts are open%n",
        failures.size(),
        STATEMENTS,
        proxy.faults().injected(),
        proxy.requests(),
        openContexts(cluster));
    assertThat(proxy.faults().injected()).isGreaterThan(STATEMENTS / 4);
    assertThat(failures).hasSizeLessThanOrEqualTo(STATEMENTS / 100);
    eventually("no context is open", EXPIRY, () -> openContexts(cluster) == 0);
  }

  @Test
  void failedRequestsChangeNoRowOfALargeRead() {
    List<Integer> ids = IntStream.range(0, LARGE_ROWS).boxed().toList();
    cluster.createIndex("large_ledger", "{}");
    cluster.load("large_ledger", ids.stream().map(id -> Map.of("id", id)).toList());
    assertThat(flatql.query("SELECT id FROM large_ledger").explain().toString()).contains("_query");
    proxy.faults().failRandomly(0.3, 11);
    for (int i = 0; i <= STATEMENTS / 20; i++) {
      assertThat(
              flatql.query("SELECT id FROM large_ledger").rows(Integer.class).stream()
                  .sorted()
                  .toList())
          .isEqualTo(ids);
      assertThat(
              flatql
                  .query("SELECT max(id) FROM large_ledger GROUP BY id")
                  .rows(Integer.class)
                  .stream()
                  .sorted()
                  .toList())
          .isEqualTo(ids);
    }
    cluster.deleteIndex("large_ledger");
  }

  @Test
  void aCircuitBreakerIsMetWithSmallerRequestsOnEveryPath() throws SQLException {
    Map<String, List<String>> answers = Ledger.answers();
    for (String sql : Ledger.STATEMENTS) {
      proxy.faults().failNext(3, Fault.CIRCUIT_BREAKER, "_search");
      assertThat(Ledger.answer(flatql.query(sql))).as(sql).isEqualTo(answers.get(sql));
    }
    assertAllFreed(cluster);
  }

  @Test
  void aCircuitBreakerIsWaitedOutWhenThePageCannotShrink() {
    String sql = "SELECT id FROM ledger_entries ORDER BY id LIMIT 1";
    flatql.query(sql);
    proxy.faults().failNext(3, Fault.CIRCUIT_BREAKER, "_search");
    assertThat(flatql.query(sql).one().getInt(0)).isZero();
  }

  @Test
  void pagesGrowAgainAfterACircuitBreaker() {
    int undisturbed = requestsToReadAll();
    proxy.faults().failNext(5, Fault.CIRCUIT_BREAKER, "_search");
    assertThat(requestsToReadAll()).isLessThan(3 * undisturbed);
  }

  @Test
  void aDeletedIndexIsNamed() {
    Iterator<Row> rows = flatql.stream(Ledger.ALL_ENTRIES).iterator();
    cluster.deleteIndex(Ledger.FIRST_ENTRIES);
    assertFails(() -> rows.forEachRemaining(row -> {}), CLUSTER_ERROR, Ledger.ENTRIES, "deleted");
    assertAllFreed(cluster);
  }

  @Test
  void aLostPointInTimeIsNamedWithItsIndex() {
    try (RowStream stream = flatql.stream(Ledger.ALL_ENTRIES)) {
      // Closing an index frees its contexts, as their expiry does.
      cluster.request("POST", "/" + Ledger.FIRST_ENTRIES + "/_close");
      cluster.request("POST", "/" + Ledger.FIRST_ENTRIES + "/_open?wait_for_active_shards=all");
      assertFails(() -> stream.forEach(row -> {}), CLUSTER_ERROR, Ledger.ENTRIES, "point in time");
    }
    assertAllFreed(cluster);
  }

  @Test
  void anIndexThatIsDeletedAtAnyMomentGivesAllRowsOrAnError() {
    String sql = "SELECT id FROM ledger_gone";
    for (int moment = 1; moment < 9; moment++) {
      cluster.createIndex("ledger_gone", "{" + Ledger.settings(1, 0) + "}");
      cluster.load("ledger_gone", Ledger.entries().subList(0, 250));
      AtomicInteger untilDeletion = new AtomicInteger(moment);
      proxy.beforeEachRequest(
          () -> {
            if (untilDeletion.decrementAndGet() == 0) {
              cluster.deleteIndex("ledger_gone");
            }
          });
      try {
        assertThat(flatql.query(sql).rows()).hasSize(250);
      } catch (FlatQLException failure) {
        assertThat(failure).hasMessageContaining("ledger_gone");
      }
    }
    cluster.deleteIndex("ledger_gone");
  }

  @Test
  void aRedIndexFailsEveryWayOfReadingIt() {
    cluster.request(
        "PUT",
        "/ledger_entries-red?wait_for_active_shards=0",
        """
        {"settings": {"routing.allocation.require._name": "nobody"}, %s,
         "aliases": {"ledger_entries": {}}}"""
            .formatted(Ledger.ENTRY_MAPPINGS));
    try {
      Ledger.STATEMENTS.stream()
          .limit(8)
          .map(sql -> flatql.sql(sql).fetchAsync())
          .toList()
          .forEach(
              result ->
                  assertThat(result)
                      .failsWithin(Duration.ofMinutes(1))
                      .withThrowableThat()
                      .withMessageContainingAll(Ledger.ENTRIES, "no live copy"));
    } finally {
      cluster.deleteIndex("ledger_entries-red");
    }
    assertAllFreed(cluster);
  }

  private int requestsToReadAll() {
    int before = proxy.requests();
    assertThat(flatql.query(Ledger.ALL_ENTRIES).rows()).hasSize(Ledger.ENTRY_COUNT);
    return proxy.requests() - before;
  }
}
