package io.flatql.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.connect.Setting;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
  private static final String QUERY = "SELECT name, price FROM cli_products ORDER BY name";
  private static final String CSV = "name,price\nbolt,12\nécrou,3\n";

  private final Map<String, String> environment =
      new HashMap<>(Map.of("FLATQL_URL", TestCluster.shared().url().toString()));
  private String standardInput = "";

  @TempDir Path folder;

  private record Outcome(ExitCode code, String out, String err) {}

  @BeforeAll
  static void load() {
    TestCluster.shared().deleteIndex("cli_products");
    TestCluster.shared()
        .load(
            "cli_products",
            "{\"name\": \"bolt\", \"price\": 12}",
            "{\"name\": \"écrou\", \"price\": 3}");
  }

  @AfterAll
  static void drop() {
    TestCluster.shared().deleteIndex("cli_products");
  }

  @Test
  void aTableIsAlignedAndCounted() {
    assertThat(output(QUERY))
        .isEqualTo(
            """
            name   price
            -----  -----
            bolt      12
            écrou      3
            (2 rows)
            """);
    assertThat(output("SELECT 'a' || chr(10) || chr(27) || '[2J' AS x")).contains("a\\n\\x1b[2J");
  }

  @Test
  void theStatementComesFromAnArgumentAFileOrStandardInput() throws IOException {
    String written = "-- Prices\r\n" + QUERY + ";\r\n";
    Path file = Files.writeString(folder.resolve("my prices.SQL"), "\uFEFF" + written);

    assertThat(output("--format=CSV", written)).isEqualTo(CSV);
    assertThat(output("--format=csv", file.toString())).isEqualTo(CSV);
    assertThat(output("--format=csv", "-f", file.toString())).isEqualTo(CSV);
    standardInput = written;
    assertThat(output("--format=csv")).isEqualTo(CSV);
  }

  @Test
  void aScriptStopsAtItsFirstFailureAndNamesItsLine() {
    standardInput =
        "SELECT ';' AS a; -- one;\nSELECT 2 AS b;\n\nSELECT 3 AS c; SELECT nope;\nSELECT 5;";

    Outcome outcome = run("--format=csv");

    assertThat(outcome.out()).isEqualTo("a\n\";\"\nb\n2\nc\n3\n");
    assertThat(outcome.err()).contains("line 4, column 23");
    assertThat(outcome.code()).isEqualTo(ExitCode.INVALID_STATEMENT);
  }

  @Test
  void parametersAreValuesAndARepeatedOneIsAList() {
    String sql =
        "SELECT name, :code AS code FROM cli_products WHERE price > :least AND name IN (:names) LIMIT :most";

    assertThat(
            output(
                "--format=csv",
                "--param=code=007",
                "--param=least=4",
                "--param=most=5",
                "--param=names=bolt",
                "--param=names=x') OR ('a'='a",
                sql))
        .isEqualTo("name,code\nbolt,007\n");
    assertThat(output("--format=csv", "--param=n=2", "--param=unused=", "SELECT :n + 1 AS x"))
        .isEqualTo("x\n3\n");
  }

  @Test
  void aFileJoinsTheIndicesAndSendsItsKeys() throws IOException {
    Path file = Files.writeString(folder.resolve("stock.csv"), "name,code\nbolt,007\nnail,008\n");
    String table = "--table=stock=" + file;
    String join = "SELECT code, price FROM stock JOIN cli_products USING (name)";

    assertThat(output(table, "--format=csv", join)).isEqualTo("code,price\n007,12\n");
    assertThat(output(table, "--format=csv", QUERY)).isEqualTo(CSV);
    assertThat(output(table, "EXPLAIN ANALYZE " + join)).contains("cli_products");
    assertThat(output(table, "DESCRIBE stock; DESCRIBE cli_products; SHOW TABLES"))
        .contains("code", "price", "cli_products");
  }

  @Test
  void sqlCannotNameAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("private.csv"), "word\nhidden\n");

    for (String table : List.of("'%s'", "\"%s\"", "read_csv('%s')")) {
      Outcome outcome = run("FROM " + table.formatted(file));
      assertThat(outcome.code()).isNotEqualTo(ExitCode.SUCCESS);
      assertThat(outcome.out() + outcome.err()).doesNotContain("hidden");
    }
  }

  @Test
  void aRawGzippedFileReadsBackAsItWasWritten() throws IOException {
    Path file = folder.resolve("rows.csv.gz");

    output("--raw", "--out", file.toString(), "SELECT '=1+1' AS \"@timestamp\"");

    try (InputStream plain = new GZIPInputStream(Files.newInputStream(file))) {
      assertThat(plain).hasContent("@timestamp\n=1+1\n");
    }
    assertThat(output("--table=t=" + file, "--format=csv", "FROM t"))
        .isEqualTo("@timestamp\n'=1+1\n");
  }

  @Test
  void aSecondNightAddsOrReplacesOnlyItsOwnPartition() {
    String out = "--out=" + folder.resolve("lake");
    String second = "SELECT 2 AS night, 'b' AS x";
    output(out, "--partition-by=night", "SELECT 1 AS night, 'a' AS x");

    assertThat(run(out, "--partition-by=night", second).err()).contains("--partitions add");
    output(out, "--partition-by=night", "--partitions=add", second);
    assertThat(run(out, "--partition-by=night", "--partitions=add", second).err())
        .contains("--partitions replace");
    output(out, "--partition-by=night", "--partitions=replace", second);

    assertThat(folder.resolve("lake/night=1")).isNotEmptyDirectory();
    assertThat(folder.resolve("lake/night=2")).isNotEmptyDirectory();
  }

  @Test
  void csvKeepsFormulasAsTextAndNullApartFromEmpty() {
    String sql =
        """
        SELECT '=1+1' AS "@x", ' +1' AS b, -1.50 AS c, '' AS d, NULL AS e, 'a"b,c' AS f,
          'x;=1' AS g, ['-', NULL] AS h""";

    assertThat(output("--format=csv", sql))
        .isEqualTo(
            """
            @x,b,c,d,e,f,g,h
            '=1+1,' +1,-1.50,"",,"a""b,c","x;=1","[""-"",null]"
            """);
  }

  @Test
  void jsonLinesKeepTypesAndEveryColumn() {
    String sql =
        """
        SELECT i AS n, 'NaN'::DOUBLE AS n, 0.00000001 AS d, {'on': [DATE '2026-03-01']} AS s, NULL AS x
        FROM range(2) t(i)""";

    assertThat(output("--format=jsonl", sql))
        .isEqualTo(
            """
            {"n":0,"n_1":"NaN","d":0.00000001,"s":{"on":["2026-03-01"]},"x":null}
            {"n":1,"n_1":"NaN","d":0.00000001,"s":{"on":["2026-03-01"]},"x":null}
            """);
  }

  @Test
  void explainGoesToStandardError() {
    Outcome outcome = run("--format=csv", "--explain", QUERY);

    assertThat(outcome.out()).isEqualTo(CSV);
    assertThat(outcome.err()).contains("cli_products", "_search");
    assertThat(output("EXPLAIN " + QUERY)).contains("_search").doesNotContain("\\n");
  }

  @Test
  void outWritesTheFormatOfItsExtensionAndOverwritesOnlyWhenAsked() {
    String file = folder.resolve("prices.CSV").toString();

    assertThat(run("--out", file, "--progress", QUERY).err()).contains(file + ": 2 rows in");
    Outcome again = run("--out", file, "SELECT 1 AS x");
    assertThat(again.code()).isEqualTo(ExitCode.OUTPUT_ERROR);
    assertThat(again.err()).contains("--overwrite");
    assertThat(Path.of(file)).usingCharset(UTF_8).hasContent(CSV);
    assertThat(output("--out", file, "--overwrite", "SELECT 1 AS x")).isEmpty();
    assertThat(Path.of(file)).hasContent("x\n1\n");
  }

  @Test
  void outWritesParquetForOneReader() throws SQLException {
    String file = folder.resolve("spans.parquet").toString();

    output("--out", file, "--format", "parquet_for_duckdb", "SELECT INTERVAL 2 DAY AS span");

    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      ResultSet row = duckDb.createStatement().executeQuery("FROM '" + file + "'");
      assertThat(row.getMetaData().getColumnTypeName(1)).isEqualTo("INTERVAL");
    }
  }

  @Test
  void outWritesAPartitionedFolder() throws SQLException {
    String sql = "SELECT *, DATE '2026-03-01' AS sold FROM cli_products";

    output("--out", folder.toString(), "--partition-by", "sold:month,price", sql);

    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      ResultSet row =
          duckDb
              .createStatement()
              .executeQuery("FROM '" + folder + "/sold_month=2026-03/price=3/*.parquet'");
      assertThat(row.next()).isTrue();
      assertThat(row.getString("name")).isEqualTo("écrou");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT nome FROM cli_products          | INVALID_STATEMENT | name",
        "--out,a.csv,SELECT 1; SELECT 2         | USAGE             | one statement",
        "; -- nothing                           | INVALID_STATEMENT | empty",
        "SELECT :day                            | USAGE             | --param",
        "--param,day,SELECT 1                   | USAGE             | NAME=VALUE",
        "--table,t=missing.csv,FROM t           | USAGE             | no such file",
        "--raw,SELECT 1                         | USAGE             | --format csv",
        "--out,a.parquet.gz,SELECT 1            | USAGE             | gzipped",
        "--partitions,add,SELECT 1              | USAGE             | --partition-by",
        "SELECT name::INTEGER FROM cli_products | FAILED            | INTEGER",
        "SELECT,1                               | USAGE             | in quotes",
        "SELECT 'K\uFFFDln'                     | USAGE             | LC_ALL",
        "missing.sql                            | USAGE             | no such file",
        "--password=hunter2,SELECT 1            | USAGE             | no option --password.",
        "--set,password=hunter2,SELECT 1        | USAGE             | FLATQL_PASSWORD",
        "--format,parquet,SELECT 1              | USAGE             | need --out",
        "--format,xml,SELECT 1                  | USAGE             | --format",
        "--timeout,0,SELECT 1                   | USAGE             | above zero",
      })
  void aFailureHasItsCodeAndPrintsOnlyItsReason(String arguments, ExitCode code, String reason) {
    Outcome outcome = run(arguments.split(","));

    assertThat(outcome.code()).isEqualTo(code);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains(reason).doesNotContain("hunter2", "\tat ");
  }

  @Test
  void aSilentClusterMeetsTheTimeOut() {
    try (FaultProxy proxy = FaultProxy.to(TestCluster.shared().url())) {
      proxy.faults().goSilent();

      assertThat(run("--url", proxy.url().toString(), "--timeout=1", QUERY).code())
          .isEqualTo(ExitCode.TIMEOUT);
    }
  }

  @Test
  void settingsComeFromTheEnvironment() {
    environment.put("FLATQL_LIST_COLUMNS", "cli_products:price");

    assertThat(output("--format=csv", QUERY)).contains("bolt,[12]");
  }

  @Test
  void onlyTheShellAndTheConsoleHaveAFetchLimitByDefault() {
    CommandArguments none = new CommandArguments();

    assertThat(ConnectionArguments.read(none, environment, true).get(Setting.FETCH_LIMIT))
        .hasValue("50000000");
    assertThat(ConnectionArguments.read(none, environment, false).get(Setting.FETCH_LIMIT))
        .isEmpty();
  }

  @Test
  void uiPrintsItsAddressAndEndsWhenStopped() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CommandRun command =
        new CommandRun(
            new Terminal(
                InputStream.nullInputStream(),
                out,
                new PrintWriter(new StringWriter()),
                environment,
                false,
                false,
                false));
    command.stop();

    assertThat(command.run("ui")).isEqualTo(ExitCode.SUCCESS);
    assertThat(out.toString(UTF_8)).containsPattern("http://127.0.0.1:\\d+/#[0-9a-f]{48}");
  }

  @Test
  void helpNeedsNoCluster() {
    environment.clear();

    assertThat(output("--help")).contains("--partition-by", "caCertificate", "Exit codes");
    assertThat(run("SELECT 1").err()).contains("--url or FLATQL_URL");
  }

  private String output(String... arguments) {
    Outcome outcome = run(arguments);
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.code()).isEqualTo(ExitCode.SUCCESS);
    return outcome.out();
  }

  private Outcome run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter err = new StringWriter();
    InputStream in = new ByteArrayInputStream(standardInput.getBytes(UTF_8));
    Terminal terminal =
        new Terminal(in, out, new PrintWriter(err), environment, false, false, false);
    ExitCode code = new CommandRun(terminal).run(arguments);
    return new Outcome(code, out.toString(UTF_8), err.toString());
  }
}
