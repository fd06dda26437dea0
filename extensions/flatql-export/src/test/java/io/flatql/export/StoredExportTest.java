package io.flatql.export;

import static io.flatql.export.Partitioning.Period.MONTH;
import static io.flatql.export.Partitioning.byInterval;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.Join;
import io.flatql.Relation;
import io.flatql.SplitBy;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URISyntaxException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Finishes exports that were interrupted after two splits. Commit 72f9b92 wrote the folders of
 * version 1. Never write a folder again: users have such folders too.
 */
class StoredExportTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String FIRST_DAY = "at_month=2026-01/part-from-2026-01-01T000000Z.parquet";

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  @TempDir private Path folder;

  @BeforeAll
  static void load() {
    CLUSTER.deleteIndex("stored_readings");
    CLUSTER.load(
        "stored_readings", IntStream.range(0, 40).mapToObj(StoredExportTest::reading).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"version1", "version2"})
  void finishedDaysAreKeptAndTheRestHaveTheSameNow(String version) throws Exception {
    copy(version + "/days");
    byte[] finished = Files.readAllBytes(folder.resolve(FIRST_DAY));
    Object written = Files.getLastModifiedTime(folder.resolve(FIRST_DAY));

    assertThatThrownBy(() -> days(2L).toFolder(folder, byInterval("at", MONTH)))
        .hasMessageContaining("Accept a newer snapshot");
    assertThatThrownBy(
            () -> days(3L).acceptNewerSnapshot(true).toFolder(folder, byInterval("at", MONTH)))
        .hasMessageContaining("differ");
    assertThatThrownBy(() -> days(2L).acceptNewerSnapshot(true).toFolder(folder))
        .hasMessageContaining("other partitions");
    SplitExport.Result result =
        days(2L).acceptNewerSnapshot(true).toFolder(folder, byInterval("at", MONTH));

    assertThat(List.of(result.rows(), result.files())).containsExactly(38L, 5L);
    assertThat(folder.resolve(FIRST_DAY)).hasBinaryContent(finished);
    assertThat(Files.getLastModifiedTime(folder.resolve(FIRST_DAY))).isEqualTo(written);
    assertThat(folder.resolve(Journal.NAME)).doesNotExist();
    DuckDb.assertSame("SELECT id FROM " + files(), "SELECT range AS id FROM range(2, 40)");
    assertThat(DuckDb.ask("SELECT DISTINCT exported FROM " + files())).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"version1", "version2"})
  void partsAreWrittenAgain(String version) throws Exception {
    copy(version + "/parts");

    assertThatThrownBy(() -> parts(39, 2).toFolder(folder)).hasMessageContaining("differ");
    parts(2, 39).toFolder(folder);

    DuckDb.assertSame("SELECT id FROM " + files(), "SELECT range AS id FROM range(2, 39)");
  }

  /** In version 1 an ip was a VARCHAR, and {@code tags[1]} had another name. */
  @Test
  void newFilesHaveTheColumnsOfTheOld() throws Exception {
    CLUSTER.createIndex(
        "stored_hosts", "{\"mappings\": {\"properties\": {\"address\": {\"type\": \"ip\"}}}}");
    CLUSTER.load(
        "stored_hosts",
        IntStream.rangeClosed(1, 3)
            .mapToObj(
                day ->
                    Map.of(
                        "at",
                        "2026-01-0" + day,
                        "address",
                        "10.0.0." + day,
                        "tags",
                        List.of("t" + day, "x")))
            .toList());
    copy("version1/retyped");

    Export.of(flatql.sql("SELECT address, [address] AS addresses, tags[1] FROM stored_hosts"))
        .inSplits(SplitBy.interval("at", "1 day"))
        .acceptNewerSnapshot(true)
        .toFolder(folder);

    DuckDb.assertSame(
        "SELECT * FROM " + files(),
        "SELECT '10.0.0.' || range AS address, [address] AS addresses,"
            + " 't' || range AS \"array_extract(tags, 1)\" FROM range(1, 4)");
  }

  @Test
  void aJournalOfALaterVersionIsLeftAlone() throws Exception {
    copy("version1/parts");
    Files.writeString(
        folder.resolve(Journal.NAME), "\n{\"version\": 3}", StandardOpenOption.APPEND);

    assertThatThrownBy(() -> parts(2, 39).toFolder(folder)).hasMessageContaining("later version");
    assertThat(folder.resolve("part-1.parquet")).exists();
  }

  @Test
  void aRefusedRunLeavesTheFirstRunItsLock() throws Exception {
    copy("version1/parts");
    try (Journal unused = Journal.open(folder)) {
      assertThatThrownBy(() -> Journal.open(folder)).hasMessageContaining("still runs");
      assertThat(anotherProcessGetsTheLock()).isFalse();
    }
    assertThat(anotherProcessGetsTheLock()).isTrue();
  }

  /** Exits with 0 if it can lock the file. */
  static final class Locker {
    private Locker() {}

    public static void main(String[] arguments) throws IOException {
      try (FileChannel file = FileChannel.open(Path.of(arguments[0]), StandardOpenOption.WRITE)) {
        System.exit(file.tryLock() == null ? 2 : 0);
      }
    }
  }

  private boolean anotherProcessGetsTheLock() throws Exception {
    Path classes =
        Path.of(Locker.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String journal = folder.resolve(Journal.NAME).toString();
    int exit =
        new ProcessBuilder(java, "-cp", classes.toString(), Locker.class.getName(), journal)
            .start()
            .waitFor();
    assertThat(exit).isIn(0, 2);
    return exit == 0;
  }

  private SplitExport days(long firstId) {
    Relation rows =
        flatql.sql(
            "SELECT id, at, now() AS exported, [id] AS ids, {'n': id} AS pair, id::DECIMAL(9,2) AS amount"
                + " FROM stored_readings WHERE id >= ? AND kind IN (?) AND coalesce(at, ?) >= ?",
            firstId,
            List.of("k0", "k1"),
            Instant.parse("2026-01-01T00:00:00Z"),
            LocalDate.parse("2026-01-01"));
    return Export.of(rows).inSplits(SplitBy.interval("at", "1 day"));
  }

  private SplitExport parts(int firstId, int endId) {
    Relation rows =
        flatql
            .from("stored_readings")
            .as("r")
            .where("id >= ?", firstId)
            .join(
                flatql.sql("SELECT :kind AS k", Map.of("kind", "k0")).as("o"),
                Join.on("r.kind = o.k AND r.id < ?", new BigDecimal("30.5")))
            .where("r.id < ?", endId)
            .select("r.id");
    return Export.of(rows).inSplits(SplitBy.parts(4)).acceptNewerSnapshot(true);
  }

  private String files() {
    return "'" + folder + "/**/*.parquet'";
  }

  private void copy(String resource) throws IOException, URISyntaxException {
    Path stored = Path.of(getClass().getResource("/" + resource).toURI());
    try (Stream<Path> files = Files.walk(stored)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(stored.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  private static String reading(int id) {
    String at = id % 13 == 5 ? "null" : "\"2026-01-0" + (1 + id / 10) + "\"";
    return "{\"id\": %d, \"kind\": \"k%d\", \"at\": %s}".formatted(id, id % 2, at);
  }
}
