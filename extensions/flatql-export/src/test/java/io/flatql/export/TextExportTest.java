package io.flatql.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.testkit.mock.MockElasticsearch;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextExportTest {
  private final FlatQL flatql = FlatQL.connect(new MockElasticsearch().client());
  private final Relation formulas =
      flatql.sql(
          "SELECT '@home' AS \"@timestamp\", '=1+1' AS \"@SUM(A1)\", -1 AS \"=n\", '' AS e, NULL AS z");

  @TempDir private Path folder;

  @Test
  void formulasAreGuardedButAFieldNameIsNot() throws Exception {
    Export.of(formulas).toFile(folder.resolve("rows.csv"));

    assertThat(Files.readAllLines(folder.resolve("rows.csv")))
        .containsExactly("@timestamp,'@SUM(A1),'=n,e,z", "'@home,'=1+1,-1,\"\",");
  }

  @Test
  void rawCsvHasEveryValueAsItIs() throws Exception {
    Export.of(formulas).format(Format.RAW_CSV).toFile(folder.resolve("rows.csv"));

    assertThat(Files.readAllLines(folder.resolve("rows.csv")))
        .containsExactly("@timestamp,@SUM(A1),=n,e,z", "@home,=1+1,-1,\"\",");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.csv.gz", "rows.jsonl.gz"})
  void aNameThatEndsInGzIsCompressed(String name) throws Exception {
    String sql = "SELECT range AS id, 'é, \"' || range AS name FROM range(5000)";
    Path file = folder.resolve(name);

    ExportResult result = Export.of(flatql.sql(sql)).toFile(file);

    assertThat(Files.readAllBytes(file)).startsWith(0x1f, 0x8b).hasSize((int) result.bytes());
    assertThat(result.rows()).isEqualTo(5000);
    DuckDb.assertSame("SELECT * FROM '" + file + "'", sql);
  }

  @Test
  void aFailureOrARefusalLeavesNothing() {
    Relation failing = flatql.sql("SELECT (range * 20000)::INTEGER FROM range(200000)");

    assertThatThrownBy(() -> Export.of(failing).toFile(folder.resolve("rows.csv.gz")))
        .isInstanceOf(FlatQLException.class);
    assertThatThrownBy(() -> Export.of(formulas).toFile(folder.resolve("rows.parquet.gz")))
        .hasMessageContaining("Only CSV and JSON Lines");
    assertThatThrownBy(() -> Export.of(formulas).format(Format.CSV).toFolder(folder.resolve("out")))
        .hasMessageContaining("Parquet or Arrow");
    assertThat(folder).isEmptyDirectory();
  }
}
