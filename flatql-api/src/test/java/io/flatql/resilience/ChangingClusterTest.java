package io.flatql.resilience;

import static io.flatql.resilience.Expectations.assertAllFreed;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.FlatQL;
import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.resilience.Ledger.Entry;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The entries change between any two requests. DuckDB keeps every version of them, and an answer
 * must be that of one version that existed while the statement ran.
 */
class ChangingClusterTest {
  private static final int ROUNDS = Integer.getInteger("flatql.test.changingRounds", 1);
  private static final int CHANGES_PER_STATEMENT = 6;

  private final TestCluster cluster = TestCluster.shared();
  private final Random random = new Random(5);
  private int version;
  private int lastVersion;
  private int rolloverVersion;

  @Test
  void everyAnswerIsThatOfOneMoment() throws SQLException {
    Ledger.create(cluster, 2, 0);
    try (DuckDb duckDb = new DuckDb();
        FaultProxy proxy = FaultProxy.to(cluster.url())) {
      Ledger.fill(duckDb, "history");
      duckDb.execute("ALTER TABLE history ADD since INTEGER DEFAULT 0");
      duckDb.execute("ALTER TABLE history ADD until INTEGER");
      proxy.beforeEachRequest(() -> change(duckDb));
      FlatQL flatql = FlatQL.connect(cluster.newClient(proxy.url()));
      for (int i = 0; i < ROUNDS * Ledger.STATEMENTS.size(); i++) {
        String sql = Ledger.STATEMENTS.get(i % Ledger.STATEMENTS.size());
        int first = allowChanges(i % 3 == i / Ledger.STATEMENTS.size() % 3);
        List<String> answer = Ledger.answer(flatql, sql, i % 2 == 0);
        int last = stopChanges();
        assertThat(last).isGreaterThan(first);
        assertThat(
                IntStream.rangeClosed(first, last)
                    .anyMatch(at -> answer.equals(answerAt(duckDb, at, sql))))
            .as(sql)
            .isTrue();
      }
    }
    assertAllFreed(cluster);
  }

  private synchronized int allowChanges(boolean withRollover) {
    lastVersion = version + CHANGES_PER_STATEMENT;
    rolloverVersion = withRollover ? version + 1 + random.nextInt(4) : 0;
    return version;
  }

  private synchronized int stopChanges() {
    lastVersion = version;
    return version;
  }

  private static List<String> answerAt(DuckDb duckDb, int version, String sql) {
    duckDb.execute(
        "CREATE OR REPLACE VIEW ledger_entries AS FROM history WHERE since <= %d AND coalesce(until > %d, true)"
            .formatted(version, version));
    return Answers.of(duckDb.rows(sql), false);
  }

  /** Adds an entry, deletes one, and updates the first few and some others. */
  private synchronized void change(DuckDb duckDb) {
    if (version == lastVersion) {
      return;
    }
    if (++version == rolloverVersion) {
      cluster.request(
          "POST",
          "/ledger_entries/_rollover",
          "{" + Ledger.settings(1, 0) + "," + Ledger.ENTRY_MAPPINGS + "}");
    }
    int deleted = 8 + random.nextInt(Ledger.ENTRY_COUNT - 8);
    cluster.request(
        "POST",
        "/" + Ledger.FIRST_ENTRIES + "/_bulk",
        "{\"delete\":{\"_id\":\"e" + deleted + "\"}}\n");
    duckDb.execute(
        "UPDATE history SET until = %d WHERE until IS NULL AND id = %d"
            .formatted(version, deleted));
    write(
        duckDb,
        Ledger.FIRST_ENTRIES,
        IntStream.concat(IntStream.range(0, 8), random.ints(60, 0, Ledger.ENTRY_COUNT))
            .filter(id -> id != deleted));
    write(duckDb, Ledger.ENTRIES, IntStream.of(Ledger.ENTRY_COUNT + version));
    if (version % 16 == 0) {
      cluster.request("POST", "/ledger_entries/_forcemerge?max_num_segments=1");
    }
  }

  private void write(DuckDb duckDb, String index, IntStream ids) {
    List<Entry> entries =
        ids.distinct().mapToObj(id -> Entry.of(id, random.nextInt(1009))).toList();
    cluster.load(index, entries);
    String rows =
        entries.stream()
            .map(Entry::asSql)
            .collect(Collectors.joining(", ", "(VALUES ", ") written"));
    duckDb.execute(
        "UPDATE history SET until = %d WHERE until IS NULL AND id IN (SELECT col0 FROM %s)"
            .formatted(version, rows));
    duckDb.execute("INSERT INTO history SELECT *, %d, NULL FROM %s".formatted(version, rows));
  }
}
