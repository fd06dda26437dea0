package io.flatql.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.testkit.mock.MockElasticsearch;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FileExportTest {
  static final String EVERY_TYPE =
      """
      SELECT n,
        (n % 2 = 0) AS truth, (n % 200 - 100)::TINYINT AS tiny, (-n)::SMALLINT AS small,
        n::INTEGER AS whole, (n / 4)::FLOAT AS single,
        CASE n WHEN 1 THEN 'NaN'::DOUBLE WHEN 2 THEN '-inf'::DOUBLE ELSE n / 3 END AS wide,
        (n * -1.25)::DECIMAL(9, 2) AS price, (n * -1000000.001)::DECIMAL(18, 3) AS total,
        ((n - 9000)::DECIMAL(38, 0) * 100000000000000000000001)::DECIMAL(38, 4) AS huge,
        repeat('é€😀', n % 3) AS "some.text", DATE '1960-01-01' + n::INTEGER AS on_day,
        (TIMESTAMPTZ '1969-12-31 23:59:59.999' + to_microseconds(n)) AS happened,
        CASE WHEN n > 5 THEN '2026-03-01 12:00:00.123456789'::TIMESTAMP_NS END AS exactly,

        CASE n % 4 WHEN 0 THEN [n, NULL] WHEN 1 THEN []::BIGINT[] WHEN 2 THEN [n] END AS numbers,
        CASE WHEN n % 3 > 0 THEN {'id': nullif(n % 2, 0), 'tags': ['a', n::VARCHAR]} END AS member,
        [[{'price': 1.5}, NULL], NULL, []] AS deep, NULL AS nothing
      FROM (SELECT nullif(i, 7) AS n FROM range(20000) t(i))""";

  private final FlatQL flatql = FlatQL.connect(new MockElasticsearch().client());

  @TempDir Path folder;

  @Test
  void theNameOfTheFileChoosesTheFormat() throws IOException {
    Export export = Export.of(flatql.sql("SELECT 1 AS id"));
    export.toFile(folder.resolve("named.arrows"));
    export.format(Format.ARROW).toFile(folder.resolve("told.bin"));
    assertThat(folder.resolve("named.arrows")).hasSameBinaryContentAs(folder.resolve("told.bin"));
    assertThatThrownBy(() -> export.toFile(folder.resolve("rows.tsv")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("rows.tsv");
  }

  @Test
  void duckDbReadsEveryTypeBack() throws Exception {
    Path file = folder.resolve("new/all.parquet");

    ExportResult result = Export.of(flatql.sql(EVERY_TYPE)).toFile(file);

    DuckDb.assertSame("FROM '" + file + "'", EVERY_TYPE);
    assertThat(DuckDb.ask("SELECT n FROM '" + file + "' WHERE wide > 1e30")).containsExactly("1");
    assertThat(List.of(result.rows(), result.files(), result.bytes()))
        .containsExactly(20_000L, 1L, Files.size(file));
  }

  @Test
  void anArrowStreamHoldsEveryType() throws IOException {
    Path file = folder.resolve("all.arrows");

    Export.of(flatql.sql(EVERY_TYPE)).format(Format.ARROW).toFile(file);

    assertThat(ArrowFiles.read(file)).isEqualTo(ArrowFiles.rowsOf(flatql.sql(EVERY_TYPE)));
  }

  @Test
  void noRowsStillGiveTheSchemaAndRepeatedNamesAreToldApart() throws Exception {
    Path file = folder.resolve("empty.parquet");

    Export.of(flatql.sql("SELECT 1 AS id, 'a' AS ID, 2.5 AS id_1 WHERE false")).toFile(file);

    DuckDb.assertSame("FROM '" + file + "'", "SELECT 1 AS id, 'a' AS ID_2, 2.5 AS id_1 LIMIT 0");
  }

  @Test
  void nothingIsOverwrittenUnlessAsked() throws Exception {
    Path file = Files.writeString(folder.resolve("taken.parquet"), "mine");
    Export export = Export.of(flatql.sql("SELECT 1"));

    assertThatThrownBy(() -> export.toFile(file)).isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file).hasContent("mine");
    assertThatThrownBy(() -> export.overwrite(true).toFile(folder))
        .hasMessageContaining("not a regular file");
    export.overwrite(true).toFile(file);
    assertThat(DuckDb.ask("FROM '" + file + "'")).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource
  void aLateFailureLeavesTheTargetAsItWas(Format format) throws IOException {
    Path file = Files.writeString(folder.resolve("kept"), "mine");
    Relation failing = flatql.sql("SELECT i::SMALLINT FROM range(40000) t(i)");

    assertThatThrownBy(() -> Export.of(failing).format(format).overwrite(true).toFile(file))
        .isInstanceOf(FlatQLException.class);

    assertThat(folder.toFile().list()).containsExactly("kept");
    assertThat(file).hasContent("mine");
  }

  @Test
  void aTimeOfDayStaysOne() throws Exception {
    String sql = "SELECT t, [t] AS times FROM (VALUES (TIME '08:15:00.000001'), (NULL)) v(t)";
    Path file = folder.resolve("time.parquet");
    Export.of(flatql.sql(sql)).toFile(file);
    DuckDb.assertSame("FROM '" + file + "'", sql);
    Path forSpark = folder.resolve("micros.parquet");
    Export.of(flatql.sql("SELECT TIME '00:00:01' AS t"))
        .format(Format.PARQUET_FOR_SPARK)
        .toFile(forSpark);
    DuckDb.assertSame("FROM '" + forSpark + "'", "SELECT 1000000::BIGINT AS t");
  }

  @Test
  void anIntervalKeepsItsThreeParts() throws Exception {
    Relation spans =
        flatql.sql(
            "SELECT to_months(14) - to_days(2) + to_microseconds(n) AS span FROM (VALUES (-1), (5000000000000), (NULL)) t(n)");
    Path file = folder.resolve("span.parquet");
    Export.of(spans).toFile(file);
    DuckDb.assertSame(
        "FROM '" + file + "'",
        "SELECT CASE WHEN n IS NOT NULL THEN {'months': 14, 'days': -2, 'micros': n} END AS span FROM (VALUES (-1), (5000000000000), (NULL)) t(n)");
    Path stream = folder.resolve("span.arrows");
    Export.of(spans).toFile(stream);
    assertThat(ArrowFiles.read(stream)).isEqualTo(ArrowFiles.rowsOf(spans));
  }

  @Test
  void duckDbReadsIntervalsAsSuchInItsOwnFormat() throws Exception {
    String sql =
        "SELECT *, to_months(n::INTEGER) + to_days(2) + to_milliseconds(n * 1001) AS span, [{'wait': to_seconds(n)}] AS waits FROM (%s)"
            .formatted(EVERY_TYPE);
    Path file = folder.resolve("all.parquet");
    Export.of(flatql.sql(sql)).format(Format.PARQUET_FOR_DUCKDB).toFile(file);
    DuckDb.assertSame("FROM '" + file + "'", sql);
  }

  @ParameterizedTest
  @CsvSource({
    "PARQUET_FOR_DUCKDB, to_days(-1)",
    "PARQUET_FOR_DUCKDB, to_microseconds(1)",
    "PARQUET_FOR_DUCKDB, to_hours(1200)",
    "PARQUET_FOR_SPARK, to_months(1)",
    "PARQUET_FOR_SPARK, to_days(2000000000)",
    "PARQUET_FOR_SPARK, '2026-03-01 12:00:00.123456789'::TIMESTAMP_NS"
  })
  void aValueThatTheReadersTypeCannotHoldFailsTheExport(Format format, String value) {
    Export export = Export.of(flatql.sql("SELECT " + value + " AS odd")).format(format);
    assertThatThrownBy(() -> export.toFile(folder.resolve("odd.parquet")))
        .hasMessageContainingAll("cannot hold", "\"odd\"");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aReaderThatSkipsRowsByTheirBoundsStillFindsNaN() throws Exception {
    Path file = folder.resolve("nan.parquet");
    String sql =
        "SELECT x AS \"a.b\", x::FLOAT AS single FROM (VALUES (1::DOUBLE), ('nan'::DOUBLE)) t(x)";
    Export.of(flatql.sql(sql)).toFile(file);
    for (String filter : List.of("\"a.b\" = 1", "\"a.b\" > 5", "single <> 1")) {
      assertThat(DuckDb.ask("SELECT count(*) FROM '" + file + "' WHERE " + filter))
          .as(filter)
          .containsExactly("1");
    }
  }
}
