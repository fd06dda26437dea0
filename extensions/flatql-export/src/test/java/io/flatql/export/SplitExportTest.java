package io.flatql.export;

import static io.flatql.export.Partitioning.byColumn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.Canceller;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.SplitBy;
import io.flatql.Splits;
import io.flatql.StatementListener;
import io.flatql.StatementStats;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitExportTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final SplitBy DAILY = SplitBy.interval("at", "1 day");
  private static final String ORIGINAL = "SELECT range AS id FROM range(40)";

  private final Relation rows = FlatQL.connect(CLUSTER.client()).from("readings");
  private Path folder;
  private long contexts;

  @BeforeEach
  void loadFourDays(@TempDir Path parent) {
    folder = parent.resolve("out");
    CLUSTER.deleteIndex("readings");
    CLUSTER.load(
        "readings", IntStream.range(0, 40).mapToObj(id -> reading(id, 1 + id / 10)).toList());
    contexts = CLUSTER.openSearchContexts();
  }

  @AfterEach
  void leavesNothingOpen() {
    assertThat(CLUSTER.openSearchContexts()).isLessThanOrEqualTo(contexts);
  }

  @Test
  void aSplitIsExportedLikeAnyRelation() throws Exception {
    try (Splits splits = rows.splits(DAILY)) {
      Export.of(splits.relation(splits.list().get(1))).toFolder(folder, byColumn("kind"));
    }
    assertIds("SELECT range AS id FROM range(10, 20)");
  }

  @Test
  void anInterruptedExportFinishesFromItsSnapshot() throws Exception {
    interrupt(DAILY);
    Path finished = folder.resolve("kind=k0/part-from-2026-01-01T000000Z.parquet");
    Object written = Files.getLastModifiedTime(finished);
    // What a process leaves that is killed in the middle of a split.
    Files.copy(finished, finished.resolveSibling("part-from-2026-01-04T000000Z.parquet"));
    Files.writeString(finished.resolveSibling(".flatql-1.tmp"), "PAR1");
    Files.writeString(
        folder.resolve(Journal.NAME),
        "\n{\"version\":2,\"written\":{\"part-from-2026-01-04T000000Z.parquet\":{\"rows\":1",
        StandardOpenOption.APPEND);
    CLUSTER.load("readings", List.of(reading(40, 4)));

    SplitExport.Result result = Export.of(rows).inSplits(DAILY).toFolder(folder, byColumn("kind"));

    assertIds(ORIGINAL);
    assertThat(List.of(result.rows(), result.files())).containsExactly(40L, 8L);
    assertThat(Files.getLastModifiedTime(finished)).isEqualTo(written);
    assertThat(fileNames())
        .filteredOn(name -> !name.startsWith("part-"))
        .containsExactly("_SUCCESS");
    assertThatThrownBy(() -> Export.of(rows).inSplits(DAILY).toFolder(folder))
        .isInstanceOf(FileAlreadyExistsException.class);
  }

  @Test
  void aNewerSnapshotMustBeAcceptedAndKeepsFinishedIntervals() throws Exception {
    interrupt(DAILY);
    expire(DAILY);
    CLUSTER.load("readings", List.of(reading(40, 5), reading(41, 1)));
    SplitExport export = Export.of(rows).inSplits(DAILY);

    assertThatThrownBy(() -> export.toFolder(folder, byColumn("kind")))
        .hasMessageContaining("Accept a newer snapshot");
    export.acceptNewerSnapshot(true).toFolder(folder, byColumn("kind"));

    assertIds("SELECT range AS id FROM range(41)");
  }

  @Test
  void aNewerSnapshotWithOtherColumnsIsRefused() throws Exception {
    interrupt(DAILY);
    expire(DAILY);
    CLUSTER.load("readings", "{\"at\": \"2026-01-05\", \"more\": 1}");

    assertThatThrownBy(
            () ->
                Export.of(rows)
                    .inSplits(DAILY)
                    .acceptNewerSnapshot(true)
                    .toFolder(folder, byColumn("kind")))
        .hasMessageContaining("was begun with the columns");
  }

  @Test
  void partsOfAnExpiredSnapshotAreAllWrittenAgain() throws Exception {
    SplitBy parts = SplitBy.parts(4);
    interrupt(parts);
    expire(parts);
    CLUSTER.load("readings", List.of(reading(0, 1), reading(1, 1), reading(2, 1)));

    Export.of(rows).inSplits(parts).acceptNewerSnapshot(true).toFolder(folder, byColumn("kind"));

    assertIds(ORIGINAL);
  }

  @Test
  void onlyTheSameExportContinuesAFolderAndOneAtATime() throws Exception {
    interrupt(DAILY);
    SplitExport same = Export.of(rows).inSplits(DAILY);

    assertThatThrownBy(
            () ->
                Export.of(rows.where("id > 3")).inSplits(DAILY).toFolder(folder, byColumn("kind")))
        .hasMessageContaining("differ");
    assertThatThrownBy(() -> same.toFolder(folder)).hasMessageContaining("other partitions");
    try (Journal unused = Journal.open(folder)) {
      assertThatThrownBy(() -> same.toFolder(folder, byColumn("kind")))
          .isInstanceOf(FileSystemException.class)
          .hasMessageContaining("still runs");
      assertThatThrownBy(() -> Export.of(rows).overwrite(true).toFolder(folder))
          .hasMessageContaining("still runs");
    }
    expire(DAILY);
    Export.of(rows).overwrite(true).inSplits(SplitBy.parts(2)).toFolder(folder);
    assertIds(ORIGINAL);
  }

  @Test
  void startingAfreshClosesTheSnapshotOfTheInterruptedRun() throws Exception {
    interrupt(DAILY);
    Export.of(rows).overwrite(true).inSplits(DAILY).toFolder(folder);
    assertIds(ORIGINAL);
  }

  @Test
  void groupsCanBePartitionedByANameThatNeedsEncoding() throws Exception {
    Relation groups = rows.select("kind AS \"the kind\"", "count(*) AS n").groupBy("kind");
    Export.of(groups).toFolder(folder, byColumn("the kind"));
    DuckDb.assertSame(
        "SELECT \"the kind\", n FROM '" + folder + "/**/*.parquet'",
        "SELECT 'k' || range AS \"the kind\", 20::BIGINT AS n FROM range(2)");
  }

  /** Starts the export, and cancels it once some of its splits are written. */
  private void interrupt(SplitBy by) throws IOException {
    Canceller canceller = new Canceller();
    AtomicInteger written = new AtomicInteger();
    Relation cancelled =
        rows.cancelledBy(canceller)
            .listener(
                new StatementListener() {
                  @Override
                  public void onEnd(StatementStats stats, FlatQLException failure) {
                    if (stats.rowsReturned() > 0 && written.incrementAndGet() == 2) {
                      canceller.cancel();
                    }
                  }
                });
    assertThatThrownBy(() -> Export.of(cancelled).inSplits(by).toFolder(folder, byColumn("kind")))
        .isInstanceOf(FlatQLException.class);
    assertThat(fileNames()).filteredOn(name -> name.startsWith("part-")).hasSize(4);
    assertThat(fileNames()).doesNotContain("_SUCCESS");
  }

  private void expire(SplitBy by) throws IOException {
    try (Journal journal = Journal.open(folder)) {
      rows.resumeSplits(by, journal.splits()).close();
    }
  }

  private List<String> fileNames() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).map(path -> path.getFileName().toString()).toList();
    }
  }

  private void assertIds(String expected) throws SQLException {
    DuckDb.assertSame("SELECT id FROM '" + folder + "/**/*.parquet'", expected);
  }

  private static Map<String, Object> reading(int id, int day) {
    return Map.of("_id", "r" + id, "id", id, "kind", "k" + id % 2, "at", "2026-01-0" + day);
  }
}
