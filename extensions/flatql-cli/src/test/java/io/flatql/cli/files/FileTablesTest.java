package io.flatql.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileTablesTest {
  private static final FlatQL FLATQL = FlatQL.connect(TestCluster.shared().client());

  private final List<String> notes = new ArrayList<>();
  private final TextFileOptions defaults =
      new TextFileOptions(UTF_8, null, null, false, notes::add);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "code,price,day,ok\n007,1234.5,2026-03-14,true\nb,,2026-01-02,false\n",
        "\uFEFFcode;price;day;ok\r\n007;1.234,50;14.03.2026;TRUE\r\nb;;02.01.2026;FALSE\r\n",
        "sep=|\ncode|price|day|ok\n007|1 234,5|14-Mar-26|true\nb|#N/A|2-Jan-26|false",
        "Prices, March\n\ncode\tprice\tday\tok\n007\t1234.5\t14/03/2026\ttrue\nb\t\t02/01/2026\tfalse",
        "Prices,,,,\n,,,,\ncode,price,day,ok,\n007,\"1,234.50\",3/14/26,true,\n,,,,\nb,,1/2/26,false,\n",
        "code, price, day, ok\n007, 1234.5, \"March 14, 2026\", true\ncode,price,day,ok\nb,NULL,2026/1/2,false"
      })
  void aSpreadsheetsFileReadsAsTheCleanOne(String text) throws IOException {
    assertThat(read("t.csv", text))
        .isEqualTo(
            "[code VARCHAR, price DOUBLE, day DATE, ok BOOLEAN]"
                + " [[007, 1234.5, 2026-03-14, true], [b, null, 2026-01-02, false]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "007                       | VARCHAR   | 007",
        "+4930123                  | VARCHAR   | +4930123",
        "12345678901234567890      | VARCHAR   | 12345678901234567890",
        "192.168.100.200           | VARCHAR   | 192.168.100.200",
        "1.2.10                    | VARCHAR   | 1.2.10",
        "2026-02-30                | VARCHAR   | 2026-02-30",
        "9007199254740993          | BIGINT    | 9007199254740993",
        "1.234                     | DOUBLE    | 1.234",
        "(17.80)                   | DOUBLE    | -17.8",
        "17.80-                    | DOUBLE    | -17.8",
        "-$17.80                   | DOUBLE    | -17.8",
        "NaN                       | DOUBLE    | NaN",
        "-1.5E+3                   | DOUBLE    | -1500.0",
        "2026-03-14 01:30:00+02:00 | TIMESTAMP | 2026-03-13T23:30:00Z",
        "3/14/2026 12:05 AM        | TIMESTAMP | 2026-03-14T00:05:00Z",
      })
  void aCellKeepsItsMeaning(String cell, String type, String value) throws IOException {
    assertThat(read("t.csv", "x\n" + cell)).isEqualTo("[x " + type + "] [[" + value + "]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "t.csv   | a,b~x,01/02/2026         | line 2, \"01/02/2026\" in the column b could be 2026-02-01 or 2026-01-02",
        "t.csv   | a;b~x;1.234              | --decimal-mark",
        "t.csv   | a,b~x,1~y,2,3~z,4        | line 3 has \"3\"",
        "t.csv   | a,A~1,2                  | twice",
        "t.csv   | 1,2~3,4                  | column names",
        "t.csv   | a,b~x,1~Total,1          | line 3",
        "t.csv   | a,b~x,\"1~y,2            | quote",
        "t.csv   | ~~                       | empty",
        "t.jsonl | {\"a\": 1}~{\"a\": }     | line 2",
        "t.xlsx  | a                        | as CSV",
        "t.parquet | a,b~1,2~3,4~5,6        | not a Parquet file",
      })
  void anAmbiguousOrBrokenFileNamesTheCause(String name, String lines, String cause) {
    assertThatThrownBy(() -> read(name, lines.replace('~', '\n')))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void anOptionOrAnotherColumnSettlesWhatIsAmbiguous() throws IOException {
    Charset windows = Charset.forName("windows-1252");
    Path file = Files.writeString(folder.resolve("t.csv"), "a;b;c\né;01/02/2026;1.234", windows);

    assertThatThrownBy(() -> read(file, defaults)).hasMessageContaining("--encoding");
    assertThat(
            read(
                file,
                new TextFileOptions(windows, DateOrder.MDY, DecimalMark.COMMA, false, notes::add)))
        .endsWith("[[é, 2026-01-02, 1234]]");
    assertThat(read(file, new TextFileOptions(windows, null, null, true, notes::add)))
        .endsWith("[[é, 01/02/2026, 1.234]]");
    assertThat(read("u.csv", "a;b;c;d\n01/02/2026;13/02/2026;1.234;0,5"))
        .endsWith("[[2026-02-01, 2026-02-13, 1234, 0.5]]");
  }

  @Test
  void aColumnThatOnlyLooksLikeNumbersStaysTextWithANote() throws IOException {
    assertThat(read("t.csv", "a,b,c,d\n1,$1,007,x\n#DIV/0!,€2,8,y\n3,$3,9,z"))
        .startsWith("[a VARCHAR, b VARCHAR, c VARCHAR, d VARCHAR]");
    assertThat(notes)
        .satisfiesExactly(
            note -> assertThat(note).contains("line 3, \"#DIV/0!\" in the column a"),
            note -> assertThat(note).contains("column b"));
  }

  @Test
  void aHeaderAloneIsAnEmptyTable() throws IOException {
    assertThat(read("t.csv", "a,b\n")).isEqualTo("[a VARCHAR, b VARCHAR] []");
  }

  @Test
  void jsonLinesKeepTheirNesting() throws IOException {
    String text =
        """
        {"id": "7", "at": "14.03.2026 10:00", "tags": ["a", null], "o": {"n": 1}, "mixed": 1}

        {"tags": [], "o": {"n": 2.5, "l": [{"x": true}]}, "mixed": "b"}""";

    assertThat(read("t.jsonl", text))
        .contains("id VARCHAR, at TIMESTAMP", "mixed VARCHAR")
        .endsWith(
            "[[7, 2026-03-14T10:00:00Z, [a, null], {n=1.0, l=null}, 1],"
                + " [null, null, [], {n=2.5, l=[{x=true}]}, b]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "zstd", "gzip", "lz4_raw"})
  void parquetKeepsItsTypesAndValues(String codec) throws IOException, SQLException {
    Path file = folder.resolve("t.parquet");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      duckDb
          .createStatement()
          .execute(
              """
              COPY (SELECT '007' AS a, -1.25 AS b, 1.5::DECIMAL(30, 1) AS c, DATE '2026-03-14' AS d,
                TIMESTAMP '1969-12-31 23:59:59.5' AS e, [[1, NULL], [], NULL] AS f, {'x': {'y': 'z'}} AS g,
                MAP {'k': 1} AS h, 18446744073709551615::UBIGINT AS i, NULL::BOOLEAN AS j
              ) TO '%s' (COMPRESSION %s)"""
                  .formatted(file, codec));
    }

    assertThat(read(file, defaults))
        .contains("j BOOLEAN")
        .endsWith(
            "[[007, -1.25, 1.5, 2026-03-14, 1969-12-31T23:59:59.500Z, [[1, null], [], null],"
                + " {x={y=z}}, [{key=k, value=1}], 18446744073709551615, null]]");
  }

  private String read(String name, String text) throws IOException {
    return read(Files.writeString(folder.resolve(name), text), defaults);
  }

  private static String read(Path file, TextFileOptions options) throws IOException {
    try (RowStream rows = FileTables.read(FLATQL, "t", file, options).stream()) {
      return rows.columns() + " " + rows.rows().map(Row::values).toList();
    }
  }
}
