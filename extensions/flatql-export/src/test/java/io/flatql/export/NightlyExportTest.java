package io.flatql.export;

import static io.flatql.export.PartitionMode.ADD;
import static io.flatql.export.PartitionMode.REPLACE;
import static io.flatql.export.Partitioning.Period.DAY;
import static io.flatql.export.Partitioning.byColumn;
import static io.flatql.export.Partitioning.byInterval;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.SplitBy;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NightlyExportTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final Partitioning DAYS = byInterval("at", DAY);

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  @TempDir private Path parent;
  private Path folder;

  @BeforeAll
  static void load() {
    CLUSTER.deleteIndex("nightly");
    CLUSTER.load(
        "nightly",
        IntStream.rangeClosed(1, 3)
            .mapToObj(day -> Map.of("day", day, "at", "2026-01-0" + day))
            .toList());
  }

  @BeforeEach
  void exportTheFirstNight() throws IOException {
    folder = parent.resolve("lake");
    night("a", 1, 2).partitions(ADD).toFolder(folder, DAYS);
  }

  @Test
  void theSecondNightIsAdded() throws Exception {
    Files.writeString(folder.resolve("README"), "Orders");

    assertThatThrownBy(() -> night("b", 3).toFolder(folder, DAYS))
        .hasMessageContaining("partitions(ADD)");
    night("b", 3).partitions(ADD).toFolder(folder, DAYS);

    assertHolds("1a", "2a", "3b");
    assertThat(folder.resolve("README")).exists();
  }

  @Test
  void addingAPartitionThatExistsAddsNone() throws Exception {
    assertThatThrownBy(() -> night("b", 2, 3).partitions(ADD).toFolder(folder, DAYS))
        .isInstanceOf(FileAlreadyExistsException.class)
        .hasMessageContaining("at_day=2026-01-02");

    assertHolds("1a", "2a");
  }

  @Test
  void replacingKeepsTheOtherPartitionsEvenWithOverwrite() throws Exception {
    night("b", 2, 3).partitions(REPLACE).overwrite(true).toFolder(folder, DAYS);
    night("c", 4).partitions(REPLACE).toFolder(folder, DAYS);

    assertHolds("1a", "2b", "3b");
  }

  @Test
  void anotherLayoutAndAnotherProgramsFileAreRefused() throws Exception {
    Export export = night("b", 2, 3).partitions(REPLACE);
    Files.writeString(folder.resolve("at_day=2026-01-02/notes.txt"), "mine");

    assertThatThrownBy(() -> export.toFolder(folder, DAYS, byColumn("day")))
        .hasMessageContaining(
            "holds at_day=*/*.parquet, and this export writes at_day=*/day=*/*.parquet");
    assertThatThrownBy(() -> export.format(Format.ARROW).toFolder(folder, DAYS))
        .hasMessageContaining("*.arrows");
    assertThatThrownBy(() -> export.toFolder(folder))
        .hasMessageContaining("how the folder is partitioned");
    assertThatThrownBy(() -> export.toFolder(folder, DAYS)).hasMessageContaining("notes.txt");
    assertHolds("1a", "2a");
  }

  @Test
  void splitsWaitBesideTheFolderUntilTheyCanMoveIn() throws Exception {
    SplitBy daily = SplitBy.interval("at", "1 day");

    assertThatThrownBy(
            () -> night("b", 2, 3).partitions(ADD).inSplits(daily).toFolder(folder, DAYS))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(rows()).containsExactly("1a", "2a");
    SplitExport.Result result =
        night("b", 2, 3).partitions(REPLACE).inSplits(daily).toFolder(folder, DAYS);

    assertThat(result.rows()).isEqualTo(2);
    assertHolds("1a", "2b", "3b");
  }

  private Export night(String run, Integer... days) {
    return Export.of(
        flatql.sql("SELECT day, at, ? AS run FROM nightly WHERE day IN (?)", run, List.of(days)));
  }

  private List<String> rows() throws SQLException {
    return DuckDb.ask("SELECT day || run FROM '" + folder + "/**/*.parquet' ORDER BY 1");
  }

  private void assertHolds(String... expected) throws SQLException {
    assertThat(rows()).containsExactly(expected);
    assertThat(folder.resolve("_SUCCESS")).exists();
    assertThat(parent.toFile().list()).containsExactly("lake");
  }
}
