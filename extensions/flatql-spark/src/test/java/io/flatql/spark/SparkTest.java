package io.flatql.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.export.Export;
import io.flatql.export.Format;
import io.flatql.spark.local.LocalSpark;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the packaged jar in a real Spark, against a real node. */
class SparkTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final FaultProxy METER = FaultProxy.to(CLUSTER.url());
  private static final Path JAR = Path.of(System.getProperty("flatql.spark.jar"));
  private static final String PASSWORD = "not-to-be-logged";
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final int DAYS = 3;
  private static final int PER_DAY = 12_000;
  private static final int SHOPS = 90;
  private static final String JOIN =
      "SELECT s.id, s.at, h.name FROM \"sales_*\" s LEFT JOIN shops h ON h.id = s.shop";
  private static final String EVERY_TYPE =
      """
      SELECT n, (n % 2 = 0) AS truth, (n % 100)::TINYINT AS tiny, (-n)::SMALLINT AS small,
        n::INTEGER AS whole, (n / 4)::FLOAT AS single, n / 8 AS wide,
        (n * -1.25)::DECIMAL(9, 2) AS price, (n * 1000000.001)::DECIMAL(18, 3) AS total,
        (n::DECIMAL(38, 0) * -100000000000000000000001)::DECIMAL(38, 4) AS huge,
        repeat('é😀', n % 3) AS words, DATE '1960-01-01' + n::INTEGER AS on_day,
        TIMESTAMPTZ '1969-12-31 23:59:59.999' + to_microseconds(n) AS happened,
        CASE WHEN n % 3 > 0 THEN [n, NULL] END AS numbers,
        CASE WHEN n % 3 > 0 THEN {'id': nullif(n % 2, 0), 'tags': [n::VARCHAR]} END AS member
      FROM (SELECT nullif(i, 7) AS n FROM range(20000) t(i))""";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static LocalSpark spark;
  private static long contexts;

  @BeforeAll
  static void start() throws IOException {
    for (int day = 0; day < DAYS; day++) {
      CLUSTER.createIndex(
          "sales_" + day,
          """
          {"mappings": {"_source": {"enabled": false}, "properties":
            {"id": {"type": "long"}, "shop": {"type": "long"}, "at": {"type": "date"}}}}""");
      CLUSTER.load(
          "sales_" + day,
          IntStream.range(day * PER_DAY, (day + 1) * PER_DAY)
              .mapToObj(
                  id ->
                      "{\"id\": %d, \"shop\": %d, \"at\": %d}".formatted(id, id % 100, millis(id)))
              .toList());
    }
    CLUSTER.deleteIndex("shops");
    CLUSTER.load(
        "shops",
        IntStream.range(0, SHOPS).mapToObj(id -> Map.of("id", id, "name", "shop " + id)).toList());
    contexts = CLUSTER.openSearchContexts();
    spark = new LocalSpark(folder, List.of(JAR));
  }

  @AfterAll
  static void leavesNoContextAndNoCredentials() throws Exception {
    spark.close();
    METER.close();

    assertThat(CLUSTER.openSearchContexts()).isLessThanOrEqualTo(contexts);
    List<String> lines = logs().lines().toList();
    assertThat(lines.stream().filter(line -> line.contains(PASSWORD))).isEmpty();
    for (String logged : List.of("SparkListenerSQLExecutionStart", "Running task")) {
      assertThat(lines.stream().anyMatch(line -> line.contains(logged))).as(logged).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void writesTheTimeSlicedJoinThoughATaskFails(String format) throws IOException {
    int doomed = format.equals("orc") ? 23_000 : 11_000;
    Path out = folder.resolve(format);
    load("joined", JOIN, Map.of("splitColumn", "at", "splitInterval", "1 day"));
    int failures = logs().split("Lost task").length;

    spark.save("SELECT * FROM joined WHERE survives(id = " + doomed + ")", format, out);

    spark.load("written", format, Map.of("path", out.toString()));
    assertThat(spark.describe("written")).isEqualTo("struct<id:bigint,at:timestamp,name:string>");
    assertThat(spark.collect("SELECT id, unix_millis(at), name FROM written ORDER BY id"))
        .isEqualTo(
            IntStream.range(0, DAYS * PER_DAY)
                .mapToObj(
                    id ->
                        id
                            + "|"
                            + millis(id)
                            + "|"
                            + (id % 100 < SHOPS ? "shop " + id % 100 : null))
                .toList());
    assertThat(logs().split("Lost task")).hasSizeGreaterThan(failures);
  }

  @Test
  void theManualsExampleWritesAFolderPerDay() {
    Path out = folder.resolve("daily");

    spark.runDailyJob(CLUSTER.url().toString(), PASSWORD, JOIN, out);

    assertThat(
            spark.collect(
                "SELECT string(day), count(*) FROM parquet.`"
                    + out
                    + "` GROUP BY day ORDER BY day"))
        .containsExactly("null|36", "2026-03-01|11988", "2026-03-02|11988", "2026-03-03|11988");
  }

  @Test
  void eachSplitIsAPartitionAndBothExecutorsRead() {
    load("parts", JOIN + " WHERE s.id >= :first", Map.of("splits", "6", "parameter.first", "1000"));

    assertThat(
            spark.collect(
                "SELECT count(*), count(DISTINCT part), count(DISTINCT reader) FROM (SELECT spark_partition_id() part, executor(id) reader FROM parts)"))
        .containsExactly("35000|6|2");
  }

  @Test
  void sparksFiltersAndColumnsNarrowWhatIsFetched() {
    spark.load("narrowed", "flatql", Map.of("url", METER.url().toString(), "query", JOIN));
    assertThat(spark.collect("SELECT name FROM narrowed WHERE id IN (5, 95) ORDER BY id"))
        .containsExactly("shop 5", "null");
    assertThat(METER.replyBytes()).isLessThan(200_000);
  }

  @Test
  void aPushedFilterKeepsTheRowsThatSparkWouldKeep() throws IOException {
    Path file = folder.resolve("unpushed.parquet");
    Export.of(FlatQL.connect(CLUSTER.client()).sql(EVERY_TYPE)).toFile(file);
    load("pushed", EVERY_TYPE, Map.of());
    spark.load("unpushed", "parquet", Map.of("path", file.toString()));
    for (String filter :
        List.of(
            "truth AND tiny < 3 AND NOT (small <= -500 OR whole IN (100, 200))",
            "n IS NULL OR words > 'é😀' AND words LIKE 'é%' AND price >= -12.5",
            "on_day > DATE '1960-02-01' AND happened < TIMESTAMP '1970-01-01 00:00:00Z'",
            "n NOT IN (1, NULL) OR huge <> 0 AND member.id = 1 AND wide < 5",
            "numbers IS NOT NULL AND whole > tiny AND words <> '\"?'")) {
      String sql = "SELECT count(*), sum(n), max(member.tags) FROM %s WHERE %s";
      assertThat(spark.collect(sql.formatted("pushed", filter)))
          .as(filter)
          .isEqualTo(spark.collect(sql.formatted("unpushed", filter)))
          .noneMatch(row -> row.startsWith("0|"));
    }
    assertThat(spark.collect("SELECT count(*) FROM pushed")).containsExactly("20000");
  }

  @Test
  void aStatementThatCannotBeSplitIsOnePartitionInItsOrder() {
    load(
        "sorted",
        "SELECT id FROM \"sales_*\" ORDER BY id DESC LIMIT 2",
        Map.of("splitColumn", "at"));

    assertThat(spark.collect("SELECT id, spark_partition_id() FROM sorted", 2))
        .containsExactly("35999|0", "35998|0", "35999|0", "35998|0");
  }

  @Test
  void aWriteClosesItsSnapshot() throws InterruptedException {
    load("shop_names", "FROM shops", Map.of());
    long before = CLUSTER.openSearchContexts();

    spark.save("FROM shop_names", "noop", folder);

    // Spark tells its listeners a moment later.
    for (int i = 0; i < 200 && CLUSTER.openSearchContexts() > before; i++) {
      Thread.sleep(50);
    }
    assertThat(CLUSTER.openSearchContexts()).isLessThanOrEqualTo(before);
  }

  @Test
  void theSourceAndAnExportedFileHaveTheSameTypesAndRows() throws IOException {
    Path file = folder.resolve("types.parquet");
    Export.of(FlatQL.connect(CLUSTER.client()).sql(EVERY_TYPE)).toFile(file);
    load("direct", EVERY_TYPE, Map.of());
    spark.load("exported", "parquet", Map.of("path", file.toString()));
    String asText = "SELECT cast(struct(*) AS string) FROM %s ORDER BY n NULLS LAST";

    List<String> rows = spark.collect(asText.formatted("direct"));

    assertThat(spark.describe("direct"))
        .isEqualTo(spark.describe("exported"))
        .isEqualTo(
            "struct<n:bigint,truth:boolean,tiny:tinyint,small:smallint,whole:int,single:float,"
                + "wide:double,price:decimal(9,2),total:decimal(18,3),huge:decimal(38,4),"
                + "words:string,on_day:date,happened:timestamp,numbers:array<bigint>,"
                + "member:struct<id:bigint,tags:array<string>>>");
    assertThat(rows).hasSize(20_000).isEqualTo(spark.collect(asText.formatted("exported")));
    assertThat(rows.get(2))
        .isEqualTo(
            "{2, true, 2, -2, 2, 0.5, 0.25, -2.50, 2000000.002, -200000000000000000000002.0000,"
                + " é😀é😀, 1960-01-03, 1969-12-31 23:59:59.999002, [2, null], {null, [2]}}");
  }

  @Test
  void aFileInSparksOwnFormatHasEveryTypeWithNoSetting() throws IOException {
    String more =
        """
        SELECT *, to_days(-n::INTEGER) + to_microseconds(n) AS span, [{'wait': to_seconds(n)}] AS waits,
          happened::TIMESTAMP_NS AS exact, DATE '1066-10-14' AS long_ago, NULL::INTEGER AS nothing
        FROM (%s)""";
    String inSpark =
        """
        SELECT *, make_dt_interval(-n, 0, 0, n / 1000000BD) AS span,
          array(struct(make_dt_interval(0, 0, 0, n) AS wait)) AS waits,
          happened AS exact, DATE '1066-10-14' AS long_ago, CAST(NULL AS INT) AS nothing
        FROM direct""";
    Path file = folder.resolve("own.parquet");
    Export.of(FlatQL.connect(CLUSTER.client()).sql(more.formatted(EVERY_TYPE)))
        .format(Format.PARQUET_FOR_SPARK)
        .toFile(file);
    spark.collect("RESET spark.sql.legacy.parquet.nanosAsLong");
    load("direct", EVERY_TYPE, Map.of());
    spark.collect("CREATE TEMPORARY VIEW expected AS " + inSpark);
    spark.load("own", "parquet", Map.of("path", file.toString()));
    String asText = "SELECT cast(struct(*) AS string) FROM %s ORDER BY n NULLS LAST";

    assertThat(spark.describe("own"))
        .isEqualTo(spark.describe("expected"))
        .contains("span:interval day to second", "exact:timestamp");
    assertThat(spark.collect(asText.formatted("own")))
        .hasSize(20_000)
        .isEqualTo(spark.collect(asText.formatted("expected")));
  }

  @Test
  void theTypesThatSparkLacksAreReadFromAFileWithoutLoss() throws IOException {
    Path file = folder.resolve("fine.parquet");
    String sql =
        "SELECT INTERVAL '1 month -2 days 3 microseconds' AS span, '1970-01-01 00:00:01.000000001'::TIMESTAMP_NS AS exact";
    Export.of(FlatQL.connect(CLUSTER.client()).sql(sql)).toFile(file);
    spark.collect("SET spark.sql.legacy.parquet.nanosAsLong = true");
    spark.load("lacking", "parquet", Map.of("path", file.toString()));
    assertThat(spark.collect("SELECT span.*, exact FROM lacking"))
        .containsExactly("1|-2|3|1000000001");
  }

  @Test
  void intervalsArriveAndNanosecondsAreNeverCut() {
    load(
        "fine",
        "SELECT INTERVAL '1 month 2 days 3 seconds' AS span, NULL AS nothing, '2026-03-01 00:00:00.000001'::TIMESTAMP_NS AS exact",
        Map.of());
    load("finer", "SELECT '2026-03-01 00:00:00.000000001'::TIMESTAMP_NS AS exact", Map.of());

    assertThat(spark.collect("SELECT string(span), nothing, string(exact) FROM fine"))
        .containsExactly("1 months 2 days 3 seconds|null|2026-03-01 00:00:00.000001");
    assertThatThrownBy(() -> spark.collect("FROM finer"))
        .hasMessageContaining("\"exact\" holds nanoseconds");
  }

  @Test
  void plansShowColumnarBatchesAndNoCredentials() {
    load("explained", JOIN, Map.of());
    spark.load(
        "by_password",
        "flatql",
        Map.of("url", CLUSTER.url().toString(), "query", JOIN, "user", "me", "password", PASSWORD));

    for (String mode : List.of("EXTENDED", "FORMATTED")) {
      assertThat(
              spark
                  .collect("EXPLAIN " + mode + " FROM explained UNION ALL FROM by_password")
                  .get(0))
          .contains("ColumnarToRow", "flatql")
          .doesNotContain(PASSWORD);
    }
  }

  @Test
  void mistakenOptionsAreNamed() {
    assertThatThrownBy(() -> load("wrong", JOIN, Map.of("apiKey", PASSWORD)))
        .hasMessageContaining("Name it secretApiKey");
    assertThatThrownBy(() -> load("wrong", JOIN, Map.of("splitColum", "at")))
        .hasMessageContaining("Unknown option \"splitColum\"");
    assertThatThrownBy(() -> load("wrong", JOIN, Map.of("splitInterval", "1 day")))
        .hasMessageContaining("Give either");
    assertThatThrownBy(() -> spark.load("wrong", "flatql", Map.of("query", JOIN)))
        .hasMessageContaining("url is missing");
  }

  @Test
  void everyClassInTheJarIsUnderFlatQLsPackage() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      assertThat(
              jar.stream()
                  .map(JarEntry::getName)
                  .filter(name -> name.endsWith(".class") && !name.startsWith("io/flatql/"))
                  .limit(20))
          .isEmpty();
    }
  }

  private static void load(String view, String sql, Map<String, String> more) {
    Map<String, String> options = new HashMap<>(more);
    options.putAll(Map.of("url", CLUSTER.url().toString(), "query", sql, "secretApiKey", PASSWORD));
    spark.load(view, "flatql", options);
  }

  private static Long millis(int id) {
    return id % 1000 == 1
        ? null
        : START.plus(Duration.ofDays(id).dividedBy(PER_DAY)).toEpochMilli();
  }

  /** What the driver and the executors have logged, and the event log. */
  private static String logs() throws IOException {
    StringBuilder text =
        new StringBuilder(Files.readString(folder.resolve("driver.log"), ISO_8859_1));
    try (Stream<Path> files = Files.walk(folder.resolve("home"))) {
      for (Path file :
          files
              .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".jar"))
              .toList()) {
        text.append(Files.readString(file, ISO_8859_1));
      }
    }
    return text.toString();
  }
}
