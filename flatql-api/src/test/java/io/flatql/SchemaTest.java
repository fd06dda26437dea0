package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What names resolve to, and that a cached schema never changes an answer. */
class SchemaTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int FIELDS_OF_A_LARGE_MAPPING = 900;
  private static final String ID = "\"id\": {\"type\": \"integer\"}";

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());
  private final String name = "schema" + UUID.randomUUID().toString().substring(0, 8);

  @ParameterizedTest
  @ValueSource(ints = {0, FIELDS_OF_A_LARGE_MAPPING})
  void changesBetweenStatementsAreSeen(int padding) {
    create(name + "-1", ID + ", \"code\": {\"type\": \"keyword\"}", padding);
    CLUSTER.load(name + "-1", "{\"id\": 1, \"code\": \"a\"}");
    String filtered = "SELECT id FROM \"%s-*\" WHERE code LIKE 'a%%' ORDER BY id".formatted(name);
    String star = "SELECT * FROM \"%s-*\"".formatted(name);
    assertThat(column(filtered)).containsExactly("1");

    remap(
        name + "-1", "{\"properties\": {\"code\": {\"type\": \"keyword\", \"ignore_above\": 2}}}");
    CLUSTER.load(name + "-1", "{\"id\": 2, \"code\": \"ample\"}");
    assertThat(column(filtered)).containsExactly("1", "2");

    create(name + "-2", ID, padding);
    CLUSTER.load(name + "-2", "{\"id\": 3}");
    assertThat(flatql.query(star).rows()).hasSize(3);

    CLUSTER.load(name + "-2", "{\"id\": 4, \"code\": \"a b\"}");
    assertThat(column(filtered)).containsExactly("1", "2", "4");

    CLUSTER.load(name + "-2", "{\"id\": 5, \"added\": true}");
    assertThat(flatql.query(star).columns()).extracting(Column::name).contains("added");

    remap(name + "-2", "{\"_meta\": {\"flatql\": {\"lists\": [\"added\"]}}}");
    assertThat(column("SELECT added FROM \"%s-*\" WHERE id = 5".formatted(name)))
        .containsExactly("[true]");

    create(name + "-1", ID + ", \"code\": {\"type\": \"text\"}", padding);
    CLUSTER.load(name + "-1", "{\"id\": 6, \"code\": \"b a\"}");
    assertThat(column(filtered)).containsExactly("4");

    CLUSTER.deleteIndex(name + "-1");
    CLUSTER.deleteIndex(name + "-2");
    assertThatThrownBy(() -> flatql.query(filtered)).hasMessageContaining("Unknown table");
  }

  @Test
  void aWarmStatementDoesNotDownloadALargeMappingAgain() {
    create(name, ID, FIELDS_OF_A_LARGE_MAPPING);
    CLUSTER.load(name, "{\"id\": 1}");
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL proxied = FlatQL.connect(CLUSTER.newClient(proxy.url()));
      proxied.query("SELECT id FROM " + name);
      long cold = proxy.replyBytes();
      assertThat(proxied.query("SELECT id FROM " + name).rows()).hasSize(1);
      assertThat(proxy.replyBytes() - cold).isLessThan(cold / 10);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 6, 7, 9})
  void theCheckOfALargeMappingSeesANewCopyAtAnyDepth(int depth) {
    create(name, ID + ", \"code\": {\"type\": \"keyword\"}", FIELDS_OF_A_LARGE_MAPPING);
    CLUSTER.load(name, "{\"id\": 1, \"code\": \"a\"}");
    String sql = "SELECT id FROM %s WHERE code = 'a'".formatted(name);
    FlatQL own = FlatQL.connect(CLUSTER.newClient());
    own.query(sql);
    String path = "part.".repeat(depth - 1) + "leaf";
    remap(
        name,
        "{\"properties\": {\"%s\": {\"type\": \"keyword\", \"copy_to\": \"code\"}}}"
            .formatted(path));
    assertThat(own.query(sql).explain().toString()).containsPattern("schema \\d");
    assertThat(own.query(sql).explain().toString()).doesNotContainPattern("schema \\d");
  }

  @Test
  void documentsOlderThanASubFieldAreFound() {
    create(name, ID + ", \"city\": {\"type\": \"text\"}", 0);
    CLUSTER.load(name, "{\"id\": 1, \"city\": \"Oslo\"}");
    remap(
        name,
        """
        {"properties": {"city": {"type": "text", "fields": {"raw": {"type": "keyword"}}}}}""");
    CLUSTER.load(name, "{\"id\": 2, \"city\": \"Oslo\"}", "{\"id\": 3, \"city\": \"oslo\"}");
    assertThat(column("SELECT count(*) FROM %s WHERE city = 'Oslo'".formatted(name)))
        .containsExactly("2");
    assertThat(column("SELECT count(*) FROM %s GROUP BY city ORDER BY city".formatted(name)))
        .containsExactly("2", "1");
  }

  @Test
  void valuesIgnoredUnderALimitThatWasLiftedAreFound() {
    create(name, ID + ", \"code\": {\"type\": \"keyword\", \"ignore_above\": 2}", 0);
    CLUSTER.load(name, "{\"id\": 1, \"code\": \"ample\"}", "{\"id\": 2, \"code\": \"a\"}");
    String sql = "SELECT id FROM %s WHERE code = 'ample'".formatted(name);
    assertThat(column(sql)).containsExactly("1");
    remap(name, "{\"properties\": {\"code\": {\"type\": \"keyword\"}}}");
    assertThat(column(sql)).containsExactly("1");
    assertThat(column("SELECT DISTINCT code FROM " + name)).containsOnly("a", "ample");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          logsdb; "format": "yyyy-MM-dd HH:mm:ss||epoch_millis"; 1700000000123
          standard; "format": "EEE MMM dd HH:mm:ss zzz yyyy"; Thu Jul 02 03:04:05 IST 2020
          standard; "format": "d MMM yyyy", "locale": "de"; 2 Okt 2020
          standard; "format": "strict_date_optional_time"; 2020-01-02T03:04:05UTC+0100
          """)
  void aDateIsTheSameWhateverIsReadBesideIt(String mode, String format, String value) {
    CLUSTER.createIndex(
        name,
        """
        {"settings": {"mode": "%s"},
         "mappings": {"properties": {"day": {"type": "date", %s}, "note": {"type": "text"}}}}"""
            .formatted(mode, format));
    CLUSTER.load(name, "{\"@timestamp\": 0, \"day\": \"" + value + "\", \"note\": \"x\"}");
    assertThat(column("SELECT day, note FROM " + name))
        .isEqualTo(column("SELECT max(day) FROM " + name));
  }

  @Test
  void boundsBeyondTheYearsThatHaveNanosecondsKeepEveryRow() {
    create(name + "-1", "\"at\": {\"type\": \"date\"}", 0);
    create(name + "-2", "\"at\": {\"type\": \"date_nanos\"}", 0);
    CLUSTER.load(name + "-1", "{\"at\": \"2026-01-01\"}");
    CLUSTER.load(name + "-2", "{\"at\": \"2262-04-11T23:47:16.854775807Z\"}");
    assertThat(column("FROM \"" + name + "-2\"")).containsExactly("2262-04-11T23:47:16.854775807Z");
    String sql = "FROM \"" + name + "-*\" WHERE \"at\" BETWEEN '0001-01-01' AND ?";
    assertThat(flatql.query(sql, LocalDate.of(9999, 12, 31).atTime(LocalTime.MAX)).rows())
        .hasSize(2);
  }

  @Test
  void anEmptyPatternFindsAnEmptyText() {
    create(name, "\"code\": {\"type\": \"keyword\"}", 0);
    CLUSTER.load(name, "{\"code\": \"\"}", "{\"code\": \"a\"}");
    assertThat(column("FROM " + name + " WHERE code ILIKE ''")).containsExactly("");
  }

  @Test
  void aStarCanLeaveOutAWholeObject() {
    CLUSTER.load(name, "{\"id\": 1, \"address\": {\"city\": \"Oslo\", \"zip\": 150}}");
    assertThat(flatql.query("SELECT * EXCLUDE (address) FROM " + name).columns())
        .extracting(Column::name)
        .containsExactly("id");
  }

  @Test
  void aCounterOfATimeSeriesCanBeGroupedBy() {
    create(name, "\"hits\": {\"type\": \"long\", \"time_series_metric\": \"counter\"}", 0);
    CLUSTER.load(name, "{\"hits\": 4}", "{\"hits\": 4}");
    QueryResult result = flatql.query("SELECT DISTINCT hits FROM " + name);
    assertThat(result.rows()).hasSize(1);
    assertThat(result.explain().toString()).contains("cannot group by hits");
  }

  @Test
  void aClusterThatForbidsExpensiveQueriesIsAskedNone() {
    CLUSTER.createIndex(
        name,
        """
        {"mappings": {"runtime": {"size": {"type": "long"}},
          "properties": {"code": {"type": "keyword", "index": false}}}}""");
    CLUSTER.load(name, "{\"code\": \"a\", \"size\": 4}", "{\"code\": \"b\", \"size\": 5}");
    String setting = "{\"transient\": {\"search.allow_expensive_queries\": %s}}";
    CLUSTER.request("PUT", "/_cluster/settings", setting.formatted(false));
    try {
      // Each client learns of the refusal for itself.
      assertThat(
              FlatQL.connect(CLUSTER.newClient())
                  .query("FROM " + name + " WHERE code = 'a'")
                  .rows())
          .hasSize(1);
      assertThat(
              FlatQL.connect(CLUSTER.newClient())
                  .query("SELECT sum(size) FROM " + name)
                  .one()
                  .getInt(0))
          .isEqualTo(9);
    } finally {
      CLUSTER.request("PUT", "/_cluster/settings", setting.formatted("null"));
    }
  }

  @Test
  void aNullValueOfTheParentDoesNotHideNullsFromItsSubField() {
    create(
        name,
        """
        "code": {"type": "keyword", "normalizer": "lowercase", "null_value": "none",
                 "fields": {"raw": {"type": "keyword"}}}""",
        0);
    CLUSTER.load(name, "{\"code\": null}", "{\"code\": \"none\"}");
    assertThat(column("SELECT code FROM " + name + " WHERE code IS NULL")).containsExactly("null");
  }

  @Test
  void aDataStreamIsReadAcrossItsBackingIndices() {
    String template = "{\"index_patterns\": [\"%s\"], \"data_stream\": {}}".formatted(name);
    CLUSTER.request("PUT", "/_index_template/" + name, template);
    String write = "/" + name + "/_doc?refresh=true";
    CLUSTER.request("POST", write, "{\"@timestamp\": \"2026-01-01\", \"size\": 1}");
    assertThat(column("SELECT size FROM " + name)).containsExactly("1");
    CLUSTER.request("POST", "/" + name + "/_rollover");
    CLUSTER.request("POST", write, "{\"@timestamp\": \"2026-02-01\", \"size\": 2.5}");
    assertThat(column("SELECT size FROM " + name + " ORDER BY size")).containsExactly("1.0", "2.5");
    assertThat(column("SELECT size FROM %s* WHERE @timestamp > '2026-01-15'".formatted(name)))
        .containsExactly("2.5");
    assertThat(column("SHOW TABLES")).contains(name).noneMatch(table -> table.startsWith(".ds-"));
  }

  @Test
  void aPatternSkipsClosedAndHiddenIndices() {
    for (int i = 1; i <= 3; i++) {
      create(name + "-" + i, ID, 0);
      CLUSTER.load(name + "-" + i, "{\"id\": " + i + "}");
    }
    String sql = "SELECT id FROM \"%s-*\"".formatted(name);
    assertThat(column(sql)).hasSize(3);
    CLUSTER.request("POST", "/" + name + "-2/_close");
    CLUSTER.request("PUT", "/" + name + "-3/_settings", "{\"index.hidden\": true}");
    assertThat(column(sql)).containsExactly("1");
    assertThat(column("SELECT id FROM \"%s-3\"".formatted(name))).containsExactly("3");
    assertThatThrownBy(() -> flatql.query("SELECT id FROM \"%s-2\"".formatted(name)))
        .hasMessageContaining("closed");
  }

  @Test
  void anIndexThatTheTimeFilterRulesOutIsNotSampled() {
    create(name + "-1", "", 0);
    create(name + "-2", "", 0);
    CLUSTER.load(name + "-1", "{\"ts\": \"2025-01-01\", \"size\": [1, 2]}");
    CLUSTER.load(name + "-2", "{\"ts\": \"2026-01-01\", \"size\": 3}");
    String sql = "SELECT size FROM \"%s-*\" WHERE ".formatted(name);
    assertThat(column(sql + "ts > '2025-06-01'")).containsExactly("3");
    assertThat(column(sql + "size = 3")).containsExactly("[3]");
  }

  @Test
  void namesAreFoundInAnyCaseOrRefusedWithAHint() {
    create(name, ID, 0);
    CLUSTER.load(name, "{\"id\": 1}");
    CLUSTER.request("PUT", "/" + name + "/_alias/" + name + "Alias");
    assertThat(column("SELECT ID FROM S" + name.substring(1))).containsExactly("1");
    assertThat(column("SELECT id FROM " + name + "alias")).containsExactly("1");
    assertThatThrownBy(() -> flatql.query("SELECT * FROM " + name + "x"))
        .hasMessageContaining("Did you mean " + name);
    assertThatThrownBy(() -> flatql.query("SELECT * FROM \"far:" + name + "\""))
        .hasMessageContaining("remote cluster");
  }

  @Test
  void anArrayThatTheSampleMissedMakesAListUnlessTheColumnIsDeclaredScalar() {
    create(name, ID + ", \"size\": {\"type\": \"integer\"}", 0);
    CLUSTER.load(
        name, IntStream.range(0, 500).mapToObj(id -> Map.of("id", id, "size", 7)).toList());
    CLUSTER.load(name, "{\"_id\": \"odd\", \"id\": 500, \"size\": [0, 10]}");
    FlatQL scalar = FlatQL.builder(CLUSTER.client()).scalarColumns(name, "size").build();
    assertThatThrownBy(() -> scalar.query("SELECT size FROM " + name))
        .hasMessageContainingAll("size", "odd", "declared scalar");
    assertThat(column("SELECT id FROM %s WHERE size BETWEEN 2 AND 4".formatted(name))).isEmpty();
    assertThat(column("SELECT size FROM %s WHERE id = 1".formatted(name))).containsExactly("[7]");
  }

  private List<String> column(String sql) {
    return flatql.query(sql).rows().stream().map(row -> String.valueOf(row.get(0))).toList();
  }

  private static void create(String index, String properties, int padding) {
    String more =
        IntStream.range(0, padding)
            .mapToObj(
                ", \"a_field_that_only_takes_up_some_room_%d\": {\"type\": \"long\"}"::formatted)
            .collect(Collectors.joining());
    CLUSTER.createIndex(index, "{\"mappings\": {\"properties\": {" + properties + more + "}}}");
  }

  private static void remap(String index, String mapping) {
    CLUSTER.request("PUT", "/" + index + "/_mapping", mapping);
  }
}
