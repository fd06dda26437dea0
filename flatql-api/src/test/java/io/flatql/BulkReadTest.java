package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.FaultProxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large reads go by ES|QL where that is exact, and give the rows that hits would. */
class BulkReadTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int ROWS = 1_200;
  private static final int BATCH_ROWS = 40;
  private static final String TYPED = "bulk_typed";
  private static final String SCRATCH = "bulk_scratch";
  private static final String OTHER = SCRATCH + "_other";
  private static final String ALL_IDS = "SELECT id FROM " + TYPED;
  private static final String TYPES =
      """
      {"settings": {"number_of_shards": 3},
       "aliases": {"bulk_few": {"filter": {"range": {"id": {"gte": 300}}}}},
       "mappings": {"properties": {
        "id": {"type": "integer"}, "tiny": {"type": "byte"}, "small": {"type": "short"},
        "big": {"type": "long"}, "half": {"type": "half_float"}, "single": {"type": "float"},
        "wide": {"type": "double"}, "flag": {"type": "boolean"}, "moment": {"type": "date"},
        "nanos": {"type": "date_nanos"}, "word": {"type": "keyword"}, "never": {"type": "keyword"},
        "odd `name` | x": {"type": "keyword"}, "address": {"type": "ip"},
        "folded": {"type": "keyword", "normalizer": "lowercase"},
        "filled": {"type": "integer", "null_value": -1},
        "parts": {"type": "nested", "properties": {"size": {"type": "integer"}}}}}}""";

  private final FlatQL flatql = builder().build();

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(TYPED, TYPES);
    CLUSTER.load(TYPED, documents(ROWS, BulkReadTest::typed));
  }

  @AfterAll
  static void delete() {
    List.of(TYPED, SCRATCH, OTHER).forEach(CLUSTER::deleteIndex);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, tiny, small, big, half, single, wide, flag FROM bulk_typed",
        "SELECT id, moment, nanos, word, never, \"odd `name` | x\", \"box.size\" FROM bulk_typed",
        "SELECT id, word, big FROM bulk_few",
        "SELECT word FROM bulk_typed WHERE id >= 100 AND flag",
        "SELECT a.id, b.word FROM bulk_typed a JOIN bulk_typed b ON a.id = b.id WHERE a.id < 400"
      })
  void exactColumnsComeInArrowPagesAlone(String sql) {
    Explain explain = checked(sql);

    assertThat(esqlPages(explain)).as("%s", explain).isPositive();
    assertThat(hitPages(explain)).isZero();
    assertThat(explain.toString()).contains("| KEEP `");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, dynamic FROM bulk_typed",
        "SELECT id, filled FROM bulk_typed",
        "SELECT id FROM bulk_typed WHERE dynamic > 'd'"
      })
  void onlyTheRangesWithDoubtfulValuesAreReadAsHits(String sql) {
    Explain explain = checked(sql);

    assertThat(esqlPages(explain)).as("%s", explain).isPositive();
    assertThat(hitPages(explain)).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"id, address", "id, folded, dynamic, filled", "id, parts", "*"})
  void otherColumnsComeAsPagesOfSource(String columns) {
    Explain explain =
        checked(
            "SELECT "
                + columns
                + " FROM bulk_typed WHERE dynamic <> 'dynamic 7' OR dynamic IS NULL");
    assertThat(explain.toString()).contains("KEEP `_source`");
    assertThat(hitPages(explain)).isZero();
  }

  @Test
  void metadataAndSmallPartsOfLargeDocumentsAreReadAsHits() {
    assertThat(esqlPages(checked("SELECT id, _id FROM bulk_typed"))).isZero();
    CLUSTER.createIndex(SCRATCH, "{}");
    CLUSTER.load(
        SCRATCH, documents(ROWS, id -> Map.of("tags", List.of(id, 1), "body", "x".repeat(900))));
    assertThat(esqlPages(checked("SELECT tags FROM bulk_scratch"))).isZero();
  }

  @Test
  void aRareArrayInAPageOfSourceMakesItsColumnAList() {
    CLUSTER.createIndex(
        SCRATCH, "{\"mappings\": {\"properties\": {\"words\": {\"type\": \"text\"}}}}");
    CLUSTER.load(
        SCRATCH, documents(ROWS, id -> Map.of("words", id == 900 ? List.of("b", "a") : "w" + id)));
    QueryResult result = flatql.query("SELECT words FROM bulk_scratch");
    assertThat(result.rows())
        .hasSize(ROWS)
        .extracting(row -> row.get(0))
        .contains(List.of("b", "a"), List.of("w7"));
    assertThat(esqlPages(result.explain())).isPositive();
  }

  @Test
  void theNewestRangesAreReadAsHitsIfUnfinishedWritesCouldFillTheirGaps() {
    CLUSTER.createIndex(SCRATCH, "{}");
    int rows = 6_000;
    CLUSTER.load(SCRATCH, documents(rows, id -> Map.of("_id", "" + id, "id", id)));
    assertThat(hitPages(checked("SELECT id FROM bulk_scratch WHERE id <> 5002 AND id <> 5003")))
        .isZero();
    CLUSTER.load(SCRATCH, "{\"_id\": \"5002\", \"id\": 5002}");
    assertThat(hitPages(readAround(rows, () -> {}))).isZero();
    CLUSTER.load(SCRATCH, "{\"_id\": \"5003\", \"id\": 5003}");
    assertThat(hitPages(readAround(rows, () -> {}))).isEqualTo(1);
  }

  @Test
  void indicesOfAPatternMayDifferInSizeAndMapping() {
    CLUSTER.createIndex(SCRATCH, "{}");
    CLUSTER.createIndex(OTHER, "{}");
    CLUSTER.load(SCRATCH, documents(ROWS, id -> Map.of("id", id, "code", id, "extra", true)));
    CLUSTER.load(OTHER, documents(ROWS / 3, id -> Map.of("id", -id, "code", "c" + id)));

    assertThat(esqlPages(checked("SELECT id FROM \"bulk_scratch*\""))).isPositive();
    assertThat(esqlPages(checked("SELECT id, extra FROM \"bulk_scratch*\""))).isPositive();
    checked("SELECT id, code FROM \"bulk_scratch*\"");
  }

  @Test
  void aPatternOfManyShardsIsReadAnIndexAtATime() {
    List<String> days = IntStream.range(0, 5).mapToObj(day -> "bulk_day-" + day).toList();
    for (int day = 0; day < days.size(); day++) {
      int number = day;
      CLUSTER.createIndex(
          days.get(day), "{\"settings\": {\"number_of_shards\": %d}}".formatted(day == 4 ? 30 : 2));
      CLUSTER.load(
          days.get(day), documents(day < 2 ? ROWS : 30, id -> Map.of("id", id, "day", number)));
    }
    try {
      Explain all = checked("SELECT day, id FROM \"bulk_day-*\"");
      assertThat(esqlPages(all)).isGreaterThan(ROWS / BATCH_ROWS / 2);
      assertThat(hitPages(all)).isEqualTo(1);
      assertThat(hitPages(checked("SELECT id FROM \"bulk_day-*\" WHERE day = 1"))).isZero();
    } finally {
      days.forEach(CLUSTER::deleteIndex);
    }
  }

  @Test
  void crowdedRangesAreCutAgain() {
    CLUSTER.createIndex(SCRATCH, "{}");
    int rows = 30_000;
    CLUSTER.load(SCRATCH, documents(rows, id -> Map.of("id", id)));

    Explain explain = checked("SELECT id FROM bulk_scratch WHERE id = 0 OR id >= " + (rows - 400));

    assertThat(esqlPages(explain)).isGreaterThan(2);
  }

  @Test
  void writesDuringAReadAreNotSeenAndCostOnlyTheirRanges() {
    CLUSTER.createIndex(SCRATCH, "{}");
    int rows = 6_000;
    CLUSTER.load(SCRATCH, documents(rows, id -> Map.of("_id", "" + id, "id", id)));

    Explain explain =
        readAround(
            rows,
            () -> {
              CLUSTER.request("DELETE", "/bulk_scratch/_doc/5000");
              CLUSTER.load(SCRATCH, "{\"_id\": \"5500\", \"id\": -1}", "{\"id\": -2}");
            });

    assertThat(hitPages(explain)).isBetween(1, 2);
  }

  @Test
  void aMergeAndARolloverDuringAReadAreNotSeen() {
    CLUSTER.createIndex(OTHER, "{}");
    CLUSTER.deleteIndex(SCRATCH);
    CLUSTER.request("PUT", "/" + OTHER + "/_alias/" + SCRATCH, "{\"is_write_index\": true}");
    int rows = 6_000;
    CLUSTER.load(OTHER, documents(rows / 2, id -> Map.of("id", id)));
    CLUSTER.load(OTHER, documents(rows / 2, id -> Map.of("id", rows / 2 + id)));
    String next = SCRATCH + "_next";
    try {
      readAround(
          rows,
          () -> {
            CLUSTER.request("POST", "/" + OTHER + "/_forcemerge?max_num_segments=1");
            CLUSTER.request("POST", "/" + OTHER + "/_refresh");
            CLUSTER.request("POST", "/" + SCRATCH + "/_rollover/" + next);
            CLUSTER.load(next, documents(rows * 2 / 3, id -> Map.of("id", -1)));
          });
    } finally {
      List.of(OTHER, next).forEach(CLUSTER::deleteIndex);
    }
  }

  @Test
  void aDocumentIsNotMistakenForOneOfTheSameNumberInAnotherShard() {
    CLUSTER.createIndex(SCRATCH, "{\"settings\": {\"number_of_shards\": 2}}");
    List<String> routings = List.of(routingOfShard(0), routingOfShard(1));
    int longer = 3_000;
    int shorter = 2_500;
    CLUSTER.load(
        SCRATCH,
        documents(
            longer + shorter,
            id -> Map.of("_id", "" + id, "id", id, "_routing", routings.get(id / longer))));

    readAround(
        longer + shorter,
        () -> {
          CLUSTER.request(
              "DELETE", "/bulk_scratch/_doc/" + shorter + "?routing=" + routings.get(0));
          CLUSTER.load(SCRATCH, List.of(Map.of("id", -1, "_routing", routings.get(1))));
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"_query", "_search_shards"})
  void aRefusalIsMetOnceAndChangesNoAnswer(String endpoint) {
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL refused =
          FlatQL.builder(CLUSTER.newClient(proxy.url()))
              .batchRows(BATCH_ROWS)
              .pageRows(2 * BATCH_ROWS)
              .build();
      proxy.faults().failNext(ROWS, Fault.FORBIDDEN, endpoint);

      assertThat(refused.query(ALL_IDS).rows()).hasSize(ROWS).doesNotHaveDuplicates();
      QueryResult later = refused.query("SELECT big FROM " + TYPED);

      assertThat(proxy.faults().injected()).isPositive();
      assertThat(later.rows()).hasSize(ROWS);
      assertThat(later.explain().toString()).doesNotContain(endpoint);
    }
  }

  @Test
  void pagesThatTheClusterCutsShortLoseNoRows() {
    String setting = "{\"persistent\": {\"esql.query.result_truncation_max_size\": %s}}";
    FlatQL cutShort =
        FlatQL.builder(CLUSTER.newClient()).batchRows(BATCH_ROWS).pageRows(2 * BATCH_ROWS).build();
    CLUSTER.request("PUT", "/_cluster/settings", setting.formatted(BATCH_ROWS));
    try {
      QueryResult result = cutShort.query(ALL_IDS);

      assertThat(result.rows()).hasSize(ROWS).doesNotHaveDuplicates();
      assertThat(result.explain().toString()).contains("cut short");
    } finally {
      CLUSTER.request("PUT", "/_cluster/settings", setting.formatted("null"));
    }
  }

  @Test
  void theFetchLimitApplies() {
    assertThatThrownBy(() -> builder().fetchLimit(ROWS - 1).build().query(ALL_IDS))
        .hasMessageContaining("fetchLimit");
    assertThat(builder().fetchLimit(ROWS).build().query(ALL_IDS).rows()).hasSize(ROWS);
  }

  static int esqlPages(Explain explain) {
    return explain.fetches().stream()
        .flatMap(fetch -> fetch.requests().stream())
        .filter(request -> request.path().startsWith("/_query"))
        .mapToInt(Explain.Request::count)
        .sum();
  }

  static <T> Iterable<T> documents(int count, IntFunction<T> document) {
    return () -> IntStream.range(0, count).mapToObj(document).iterator();
  }

  static int hitPages(Explain explain) {
    return explain.fetches().stream()
        .flatMap(fetch -> fetch.requests().stream())
        .filter(request -> request.body().contains("_shard_doc"))
        .mapToInt(Explain.Request::count)
        .sum();
  }

  private static FlatQLBuilder builder() {
    return FlatQL.builder(CLUSTER.client()).batchRows(BATCH_ROWS).pageRows(2 * BATCH_ROWS);
  }

  private Explain checked(String sql) {
    QueryResult result = flatql.query(sql);
    assertThat(texts(result))
        .isNotEmpty()
        .isEqualTo(texts(builder().pushdown(false).build().query(sql)));
    return result.explain();
  }

  private static List<String> texts(QueryResult result) {
    return result.rows().stream().map(Row::toString).sorted().toList();
  }

  /** Writes after the first row has been read, and expects the ids from before. */
  private Explain readAround(int rows, Runnable writes) {
    try (RowStream stream = flatql.stream("SELECT id FROM " + SCRATCH)) {
      Iterator<Row> reader = stream.iterator();
      List<Integer> ids = new ArrayList<>(List.of(reader.next().getInt(0)));
      writes.run();
      reader.forEachRemaining(row -> ids.add(row.getInt(0)));
      assertThat(ids.stream().sorted()).isEqualTo(IntStream.range(0, rows).boxed().toList());
      assertThat(esqlPages(stream.explain())).isGreaterThan(rows / BATCH_ROWS / 3);
      return stream.explain();
    }
  }

  private static String routingOfShard(int shard) {
    return IntStream.iterate(0, number -> number + 1)
        .mapToObj(Integer::toString)
        .filter(
            routing ->
                CLUSTER
                        .request("GET", "/bulk_scratch/_search_shards?routing=" + routing)
                        .at("/shards/0/0/shard")
                        .asInt()
                    == shard)
        .findFirst()
        .orElseThrow();
  }

  private static Map<String, Object> typed(int id) {
    Map<String, Object> document = new HashMap<>();
    document.put("tiny", id % 256 - 128);
    document.put("small", id % 2 == 0 ? "-32768" : id + 0.9);
    document.put("big", id % 2 == 0 ? Long.MAX_VALUE - id : Long.MIN_VALUE + id - 1);
    document.put("half", id * 1.7);
    document.put("single", id == 1 ? -0.0 : id / 7.0);
    document.put("wide", id == 1 ? Double.MIN_VALUE : id / 7.0);
    document.put("flag", id % 3 != 0);
    document.put("moment", (1400 + id) + "-02-03T04:05:06.789Z");
    document.put("nanos", "2026-02-03T04:05:06.%09dZ".formatted(id * 7919));
    document.put("word", List.of("", "Zoë \"𝄞\"", "w" + id).get(id % 3));
    document.put("odd `name` | x", List.of("lone " + id));
    document.put("box", Map.of("size", id));
    document.put("address", "10.0.0." + id % 256);
    document.put("folded", "Mixed" + id);
    document.put("filled", id);
    document.put("dynamic", "dynamic " + id);
    document.put("parts", List.of(Map.of("size", 1), Map.of("size", id)));
    document.keySet().removeIf(name -> Math.floorMod(name.hashCode() + id, 5) == 0);
    if (id == 700) {
      document.put("dynamic", "long ".repeat(100));
      document.put("filled", null);
    }
    document.put("id", id);
    return document;
  }
}
