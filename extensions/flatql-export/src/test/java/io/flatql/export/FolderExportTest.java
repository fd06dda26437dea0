package io.flatql.export;

import static io.flatql.export.Partitioning.byColumn;
import static io.flatql.export.Partitioning.byInterval;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.Relation;
import io.flatql.export.Partitioning.Period;
import io.flatql.testkit.mock.MockElasticsearch;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderExportTest {
  private final MockElasticsearch cluster = new MockElasticsearch();
  private final FlatQL flatql = FlatQL.builder(cluster.client()).memoryLimit(2 << 20).build();

  @TempDir Path parent;
  private Path folder;

  @BeforeEach
  void nameTheFolder() {
    folder = parent.resolve("export");
  }

  @Test
  void levelsNestAndOnlyAColumnsOwnLevelLeavesTheFiles() throws Exception {
    cluster.load(
        "orders",
        "{\"id\": 1, \"country\": \"DE\", \"placed\": \"2026-03-01T23:30:00-02:00\"}",
        "{\"id\": 2, \"country\": \"DE\", \"placed\": \"2026-03-02T09:00:00Z\"}",
        "{\"id\": 3, \"country\": \"FR\"}");

    Export.of(flatql.sql("SELECT * FROM orders ORDER BY id DESC; -- newest first"))
        .toFolder(folder, byInterval("placed", Period.DAY), byColumn("Country"));

    assertThat(files())
        .containsExactly(
            "_SUCCESS",
            "placed_day=2026-03-02/country=DE/part-0.parquet",
            "placed_day=__HIVE_DEFAULT_PARTITION__/country=FR/part-0.parquet");
    String german =
        "read_parquet('%s/*/country=DE/*', hive_partitioning = false)".formatted(folder);
    assertThat(DuckDb.ask("SELECT id FROM " + german)).containsExactly("2", "1");
    assertThat(DuckDb.ask("DESCRIBE FROM " + german)).containsExactly("id", "placed");
  }

  @Test
  void anyTextIsOneFolderAndComesBackAsItWas() throws Exception {
    String sql =
        """
        SELECT * FROM (VALUES (1, '../up'), (2, 'a/b=c'), (3, '50% + é'), (4, ''), (5, NULL),
          (6, 'NULL'), (7, '__HIVE_DEFAULT_PARTITION__'), (8, '..'), (9, 'a\\b:*?'), (10, ' '),
          (11, 'a'), (12, 'a ')) t(id, label)""";

    Export.of(flatql.sql(sql)).toFolder(folder, byColumn("label"));

    DuckDb.assertSame("FROM '" + folder + "/*/*.parquet'", sql);
    assertThat(parent.toFile().list()).containsExactly("export");
  }

  @Test
  void interleavedPartitionsBeyondTheBudgetGiveOneFileEach() throws Exception {
    String sql = "SELECT i, repeat('x', 40) || i AS text, i % 200 AS slot FROM range(100000) t(i)";

    ExportResult result = Export.of(flatql.sql(sql)).toFolder(folder, byColumn("slot"));

    assertThat(result.files()).isEqualTo(200);
    DuckDb.assertSame("FROM '" + folder + "/*/*.parquet'", sql);
  }

  @Test
  void arrowPartitionsHoldEveryType() throws IOException {
    String sql = FileExportTest.EVERY_TYPE + " WHERE n < 100";

    Export.of(flatql.sql(sql)).format(Format.ARROW).toFolder(folder, byColumn("truth"));

    for (boolean truth : List.of(false, true)) {
      Relation expected =
          flatql.sql("SELECT * EXCLUDE (truth) FROM (" + sql + ") WHERE truth = ?", truth);
      assertThat(ArrowFiles.read(folder.resolve("truth=" + truth + "/part-0.arrows")))
          .isEqualTo(ArrowFiles.rowsOf(expected));
    }
  }

  @Test
  void overwritingReplacesAnExportWholeAndNothingElse() throws IOException {
    Export.of(flatql.sql("SELECT 1 AS k, 2 AS v"))
        .toFolder(Files.createDirectory(folder), byColumn("k"));
    Export second = Export.of(flatql.sql("SELECT 3 AS k, 4 AS v, 5 AS v"));

    assertThatThrownBy(() -> second.toFolder(folder))
        .isInstanceOf(FileAlreadyExistsException.class);
    second.overwrite(true).toFolder(folder, byColumn("k"));
    assertThat(files()).containsExactly("_SUCCESS", "k=3/part-0.parquet");

    Files.writeString(folder.resolve("k=3/notes.txt"), "mine");
    assertThatThrownBy(() -> second.overwrite(true).toFolder(folder))
        .hasMessageContaining("notes.txt");
    assertThat(files()).contains("k=3/notes.txt");
    assertThat(parent.toFile().list()).containsExactly("export");
  }

  @Test
  void theTimestampOfADataStreamKeepsItsName() throws IOException {
    Export.of(flatql.sql("SELECT DATE '2026-10-01' AS \"@timestamp\""))
        .toFolder(folder, Partitioning.byInterval("@timestamp", Partitioning.Period.DAY));
    assertThat(files()).contains("@timestamp_day=2026-10-01/part-0.parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT 1 AS other, 2 AS v                     | the statement's columns are [other, v]",
        "SELECT 1 AS k, 2 AS K                         | several columns",
        "SELECT [1] AS k, 2 AS v                       | which is INTEGER[]",
        "SELECT 1 AS k                                 | none for the files",
        "SELECT repeat('x', 300) AS k, 2 AS v          | too long",
        "SELECT i // 5000 AS k, i::SMALLINT AS v FROM range(40000) t(i) | SMALLINT",
      })
  void aFailureSaysWhyAndLeavesNothing(String sql, String reason) {
    assertThatThrownBy(() -> Export.of(flatql.sql(sql)).toFolder(folder, byColumn("k")))
        .hasMessageContaining(reason);
    assertThat(parent).isEmptyDirectory();
  }

  private List<String> files() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> folder.relativize(path).toString().replace('\\', '/'))
          .sorted()
          .toList();
    }
  }
}
