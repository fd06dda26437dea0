package io.flatql.resilience;

import static io.flatql.FlatQLException.Code.LIMIT_EXCEEDED;
import static io.flatql.FlatQLException.Code.MEMORY_LIMIT;
import static io.flatql.FlatQLException.Code.SPILL_FAILED;
import static io.flatql.resilience.Expectations.assertAllFreed;
import static io.flatql.resilience.Expectations.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.FlatQL;
import io.flatql.FlatQLBuilder;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.SentRequest;
import io.flatql.StatementListener;
import io.flatql.StatementStats;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SizeLimitsTest {
  private static final String LARGE_SORT = "SELECT i FROM range(2000000) t(i) ORDER BY -i";
  private static final int MEGABYTE = 1 << 20;

  private final TestCluster cluster = TestCluster.shared();

  @Test
  void theFetchLimitIsCheckedFromCountsBeforeRowsAreRead() {
    Ledger.create(cluster, 2, 0);
    try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
      FlatQL flatql = FlatQL.connect(cluster.newClient(proxy.url()));
      Relation scan =
          flatql.sql("SELECT e.id FROM ledger_entries e WHERE reverse(e.note || e.id) <> 'X'");
      assertThat(scan.fetchLimit(Ledger.ENTRY_COUNT).fetch().rows()).hasSize(Ledger.ENTRY_COUNT);
      for (FlatQL knowing : List.of(flatql, FlatQL.connect(cluster.newClient(proxy.url())))) {
        List<SentRequest> sent = new ArrayList<>();
        StatementListener recorder =
            new StatementListener() {
              @Override
              public void onRequest(StatementStats soFar, SentRequest request) {
                sent.add(request);
              }
            };
        assertFails(
            () ->
                knowing
                    .sql("SELECT e.id FROM ledger_entries e WHERE reverse(e.note || e.id) <> 'X'")
                    .fetchLimit(Ledger.ENTRY_COUNT - 1)
                    .listener(recorder)
                    .fetch(),
            LIMIT_EXCEEDED,
            "ledger_entries as e",
            "reverse(",
            "fetchLimit");
        assertThat(sent)
            .filteredOn(request -> request.purpose() == SentRequest.Purpose.READ)
            .hasSizeLessThan(2);
      }
    }
    assertAllFreed(cluster);
  }

  @Test
  void documentsOfAMegabyteStreamEvenAfterManySmallOnes() {
    cluster.createIndex(
        "ledger_scans",
        """
        {"mappings": {"properties": {"id": {"type": "integer"}, "image": {"type": "text", "index": false}}}}""");
    cluster.load("ledger_scans", IntStream.range(0, 200).mapToObj(id -> scan(id, 10)).toList());
    cluster.load(
        "ledger_scans", IntStream.range(200, 212).mapToObj(id -> scan(id, MEGABYTE)).toList());
    try (RowStream rows =
        within(16 * MEGABYTE).build().stream("SELECT id, image FROM ledger_scans")) {
      assertThat(rows.rows().map(row -> row.getString(1).length() + row.getInt(0)))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 212).mapToObj(id -> id + (id < 200 ? 10 : MEGABYTE)).toList());
      assertThat(rows.explain().fetches().get(0).requestCount()).isGreaterThan(6);
    }
    cluster.deleteIndex("ledger_scans");
  }

  @Test
  void rowsThatAProjectionWidensStreamInSmallBatches() {
    String sql = "SELECT i, repeat('x', 40000 + i) FROM range(5000) t(i)";
    try (RowStream rows = within(16 * MEGABYTE).build().stream(sql)) {
      assertThat(rows.rows().map(row -> row.getString(1).length() - 40_000).toList())
          .isEqualTo(IntStream.range(0, 5000).boxed().toList());
    }
  }

  @Test
  void aResultTooLargeToHoldPointsToStream() {
    FlatQL flatql = within(4 * MEGABYTE).build();
    assertFails(() -> flatql.query(LARGE_SORT), MEMORY_LIMIT, "stream");
    try (RowStream rows = flatql.stream(LARGE_SORT)) {
      assertThat(rows.rows().count()).isEqualTo(2_000_000);
    }
  }

  @Test
  void spillingThatIsOffOrFullIsAClearError(@TempDir Path folder) {
    assertFails(
        () -> within(MEGABYTE).withoutSpilling().build().stream(LARGE_SORT), MEMORY_LIMIT, "sort");
    assertFails(
        () -> within(MEGABYTE).spillFolder(folder).spillLimit(MEGABYTE).build().stream(LARGE_SORT),
        SPILL_FAILED,
        "spillLimit");
    assertThat(folder).isEmptyDirectory();
  }

  private FlatQLBuilder within(long bytes) {
    return FlatQL.builder(cluster.newClient()).memoryLimit(bytes);
  }

  private static Map<String, Object> scan(int id, int length) {
    return Map.of("id", id, "image", "x".repeat(length));
  }
}
