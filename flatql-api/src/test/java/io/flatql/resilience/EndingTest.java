package io.flatql.resilience;

import static io.flatql.FlatQLException.Code.CANCELLED;
import static io.flatql.FlatQLException.Code.TIMEOUT;
import static io.flatql.resilience.Expectations.PATIENCE;
import static io.flatql.resilience.Expectations.assertAllFreed;
import static io.flatql.resilience.Expectations.assertFails;
import static io.flatql.resilience.Expectations.eventually;
import static io.flatql.resilience.Expectations.openContexts;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.Canceller;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a statement is ended, and wherever it is, it stops and frees what it holds. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EndingTest {
  private static final Duration SHORT = Duration.ofMillis(250);

  private final TestCluster cluster = TestCluster.shared();
  private final FaultProxy proxy = FaultProxy.to(cluster.url());
  private final FlatQL flatql = FlatQL.connect(cluster.newClient(proxy.url()));

  @BeforeAll
  static void createLedger() {
    Ledger.create(TestCluster.shared(), 2, 0);
  }

  @AfterEach
  void allIsFreed() {
    try (proxy) {
      proxy.faults().heal();
      assertAllFreed(cluster);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM range(1000000000000) t(i) WHERE i % 7 = 9",
        "SELECT count(*) FROM range(300000) a(i), range(300000) b(j) WHERE (i + j) % 999983 < 0",
        "SELECT count(*) FROM range(900000) a(i) JOIN range(900000) b(j) ON i % 2 = j % 2",
        "SELECT i FROM range(10000000000) t(i) ORDER BY i % 1009, i",
        "SELECT i % 100000007, count(*) FROM range(10000000000) t(i) GROUP BY ALL",
        "SELECT max(s) FROM (SELECT sum(i) OVER (ORDER BY i ROWS 50 PRECEDING) s FROM range(10000000000) t(i))",
        "SELECT * FROM range(10000000000) a(i) ASOF JOIN range(10000000000) b(j) ON i >= j ORDER BY i",
        "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT 1 FROM r, range(999999) t(j) WHERE j = i) SELECT count(*) FROM r"
      })
  void aTimeOutEndsALongOperator(String sql, @TempDir Path spillFolder) {
    FlatQL small =
        FlatQL.builder(cluster.client()).memoryLimit(8 << 20).spillFolder(spillFolder).build();
    assertFails(() -> small.sql(sql).timeout(SHORT).fetch(), TIMEOUT, "timeout");
    assertThat(spillFolder).isEmptyDirectory();
  }

  @Test
  void aTimeOutEndsTheWaitForASilentCluster() {
    proxy.faults().goSilent();
    assertFails(() -> flatql.sql(Ledger.ALL_ENTRIES).timeout(SHORT).fetch(), TIMEOUT);
  }

  @Test
  void aCancelEndsTheWaitForASilentCluster() {
    Canceller canceller = new Canceller();
    Iterator<Row> rows = flatql.sql(Ledger.ALL_ENTRIES).cancelledBy(canceller).stream().iterator();
    whenStalled(canceller::cancel);
    assertFails(() -> drain(rows), CANCELLED);
  }

  @Test
  void anInterruptEndsTheWaitForASilentCluster() {
    Iterator<Row> rows = flatql.stream(Ledger.ALL_ENTRIES).iterator();
    whenStalled(Thread.currentThread()::interrupt);
    assertFails(() -> drain(rows), CANCELLED);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aCloseFromAnotherThreadEndsTheWaitForASilentCluster() {
    RowStream stream = flatql.stream(Ledger.ALL_ENTRIES);
    whenStalled(stream::close);
    assertFails(() -> drain(stream.iterator()), CANCELLED);
  }

  @Test
  void cancelledStatementsLeaveTheConnectionPoolWhole() {
    proxy.faults().goSilent();
    for (int i = 0; i < 40; i++) {
      assertFails(
          () -> flatql.sql(Ledger.ALL_ENTRIES).timeout(Duration.ofMillis(5)).fetch(), TIMEOUT);
    }
    proxy.faults().heal();
    assertThat(flatql.query(Ledger.ALL_ENTRIES).rows()).hasSize(Ledger.ENTRY_COUNT);
  }

  @Test
  void aStreamThatNobodyReadsIsFreedByACancel() {
    Canceller canceller = new Canceller();
    RowStream stream = flatql.sql(Ledger.ALL_ENTRIES).cancelledBy(canceller).stream();
    assertThat(openContexts(cluster)).isPositive();
    canceller.cancel();
    assertAllFreed(cluster);
    assertFails(() -> drain(stream.iterator()), CANCELLED);
  }

  @Test
  void aStreamThatNobodyReadsIsFreedByItsTimeOut() {
    RowStream stream = startedWithin(SHORT);
    assertAllFreed(cluster);
    assertFails(() -> drain(stream.iterator()), TIMEOUT);
  }

  @Test
  void anAbandonedStreamIsFreedByTheGarbageCollector() {
    assertThat(flatql.stream(Ledger.ALL_ENTRIES).iterator().hasNext()).isTrue();
    eventually(
        "the stream is collected",
        () -> {
          System.gc();
          return MemoryBudget.jvmDefault().used() == 0;
        });
  }

  @Test
  void aSlowConsumerKeepsItsPointInTimeAndIsNotReadAheadOf() {
    try (RowStream stream = flatql.stream(Ledger.ALL_ENTRIES)) {
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      int requests = proxy.requests();
      eventually("the point in time is renewed", PATIENCE, () -> proxy.requests() > requests);
      assertThat(stream.explain().fetches().get(0).rows()).isLessThan(Ledger.ENTRY_COUNT / 2);
      assertThat(stream.rows()).hasSize(Ledger.ENTRY_COUNT);
    }
  }

  /** A stream with the shortest time-out, from this one up, in which the machine can start it. */
  private RowStream startedWithin(Duration timeout) {
    try {
      return flatql.sql(Ledger.ALL_ENTRIES).timeout(timeout).stream();
    } catch (FlatQLException tooSlow) {
      assertThat(tooSlow.code()).isEqualTo(TIMEOUT);
      return startedWithin(timeout.multipliedBy(2));
    }
  }

  /** Silences the cluster, and acts once the reader has had time to use up what it was sent. */
  private void whenStalled(Runnable action) {
    proxy.faults().goSilent();
    var unused =
        CompletableFuture.runAsync(
            action, CompletableFuture.delayedExecutor(SHORT.toMillis(), TimeUnit.MILLISECONDS));
  }

  private static void drain(Iterator<Row> rows) {
    rows.forEachRemaining(row -> {});
  }
}
