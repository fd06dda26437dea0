package io.flatql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What reading awkward values costs, and the mapping types that the test node lacks. */
class ValueReadingTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String INDEX = "value_reading";
  private static final int FIELDS = 70;

  private final FlatQL flatql = FlatQL.connect(CLUSTER.newClient());

  @AfterEach
  void deleteIndex() {
    CLUSTER.deleteIndex(INDEX);
  }

  @Test
  void allTheArraysOfAPageAreLearntInOneRestart() {
    loadRareArrays();

    QueryResult result = flatql.query("SELECT * FROM value_reading");

    assertThat(result.rows()).hasSize(200 + FIELDS);
    assertThat(result.rows().get(0).values()).containsOnly(List.of(1L));
    assertThat(count(result, SentRequest.Purpose.READ)).isEqualTo(2);
  }

  @Test
  void anyNumberOfColumnsCanBeUsedAsLists() {
    loadRareArrays();
    String calls =
        IntStream.range(0, FIELDS)
            .mapToObj(field -> "list_contains(f" + field + ", 1)")
            .collect(Collectors.joining(", "));

    assertThat(flatql.query("SELECT " + calls + " FROM value_reading LIMIT 1").one().values())
        .containsOnly(true);
  }

  @Test
  void aPartialSampleIsNotRemembered() {
    CLUSTER.createIndex(INDEX, "{}");
    CLUSTER.load(INDEX, "{\"n\": 1, \"unread\": [1, 2]}");
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL proxied = FlatQL.connect(CLUSTER.newClient(proxy.url()));
      // The sample comes as SMILE, in which a quote is false and a hash sign is true.
      proxy.alterReplies(
          reply -> {
            String smile = new String(reply, ISO_8859_1);
            return smile.startsWith(":)") && smile.contains("unread")
                ? smile.replace("timed_out\"", "timed_out#").getBytes(ISO_8859_1)
                : reply;
          });
      String sql = "SELECT n FROM value_reading";
      assertThat(proxied.query(sql).one().getLong(0)).isEqualTo(1);

      proxy.alterReplies(reply -> reply);

      assertThat(count(proxied.query(sql), SentRequest.Purpose.SAMPLE)).isEqualTo(1);
      assertThat(count(proxied.query(sql), SentRequest.Purpose.SAMPLE)).isZero();
    }
  }

  @Test
  void aPageWithPointsIsReadOnce() {
    CLUSTER.createIndex(
        INDEX, "{\"mappings\": {\"properties\": {\"place\": {\"type\": \"geo_point\"}}}}");
    CLUSTER.load(INDEX, List.of("{\"place\": {\"lat\": 48.10, \"lon\": 0.0001}}"));

    QueryResult result = flatql.query("SELECT place FROM value_reading");

    assertThat(result.one().get(0)).isEqualTo("{\"lat\":48.1,\"lon\":0.0001}");
    assertThat(count(result, SentRequest.Purpose.READ)).isEqualTo(1);
    assertThat(flatql.query("SELECT place, _source FROM value_reading").one().values())
        .containsExactly(result.one().get(0), "{\"place\":{\"lat\":48.10,\"lon\":0.0001}}");
  }

  @Test
  void aFilterOnPlainObjectsNarrowsTheSearch() {
    CLUSTER.createIndex(INDEX, "{}");
    CLUSTER.load(
        INDEX,
        BulkReadTest.documents(
            100, id -> Map.of("items", List.of(Map.of("n", id, "m", 0), Map.of("n", -1, "m", 1)))));

    QueryResult result =
        flatql.query("SELECT i.m FROM value_reading, UNNEST(items) AS u(i) WHERE i.n = 7");

    assertThat(result.one().getLong(0)).isZero();
    assertThat(result.explain().fetches().get(0).rows()).isEqualTo(1);
  }

  @Test
  void theNeighboursOfAKnnQueryDoNotFollowThePageSize() {
    CLUSTER.createIndex(
        INDEX,
        """
        {"mappings": {"properties": {"v": {"type": "dense_vector", "dims": 2, "similarity": "l2_norm"}}}}""");
    CLUSTER.load(INDEX, BulkReadTest.documents(30, id -> Map.of("id", id, "v", List.of(id, 0))));
    List<Float> origin = List.of(0f, 0f);
    Relation table = flatql.from(INDEX);
    Relation nearest =
        table.where(Query.of(q -> q.knn(k -> k.field("v").queryVector(origin).numCandidates(20))));

    assertThat(nearest.select("count(*)").fetch().one().getLong(0)).isEqualTo(20);
    assertThat(nearest.where("id > 10").select("id").limit(3).fetch().rows()).hasSize(3);
    assertThatThrownBy(
            () -> table.where(Query.of(q -> q.knn(k -> k.field("v").queryVector(origin)))).fetch())
        .hasMessageContaining("needs k");
  }

  @Test
  void anyTypeThatHoldsTextIsReadAsText() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.createIndex(
        "notes",
        """
        {"mappings": {"properties": {"message": {"type": "pattern_text"},
          "body": {"type": "semantic_text"}, "frames": {"type": "counted_keyword"},
          "blob": {"type": "binary"}}}}""");
    mock.load(
        "notes",
        List.of(
            """
            {"message": "ok", "body": {"text": "a \\"b\\"", "inference": {}},
             "frames": ["x", "x"], "blob": "AA=="}"""));

    Row row = FlatQL.connect(mock.client()).query("SELECT * FROM notes WHERE message = 'ok'").one();

    assertThat(row.values()).containsExactly("AA==", "a \"b\"", List.of("x", "x"), "ok");
  }

  @Test
  void aDownsampledGaugeStaysANumberAndFailsByName() {
    MockElasticsearch mock = new MockElasticsearch();
    String mapping =
        """
        {"mappings": {"properties": {"ts": {"type": "date"},
          "cpu": {"type": "%s", "time_series_metric": "gauge"}}}}""";
    mock.createIndex("cpu-old", mapping.formatted("aggregate_metric_double"));
    mock.createIndex("cpu-new", mapping.formatted("double"));
    mock.load("cpu-old", List.of(Map.of("ts", "2026-01-01", "cpu", Map.of("min", 1, "max", 99))));
    mock.load(
        "cpu-new",
        List.of(Map.of("ts", "2026-02-01", "cpu", 9.5), Map.of("ts", "2026-02-02", "cpu", 80)));
    FlatQL metrics = FlatQL.connect(mock.client());

    assertThat(metrics.query("SELECT max(cpu) FROM \"cpu-*\" WHERE ts > '2026-01-15'").one().get(0))
        .isEqualTo(80.0);
    for (String table : List.of("\"cpu-*\"", "\"cpu-old\"")) {
      assertThatThrownBy(() -> metrics.query("SELECT max(cpu) FROM " + table))
          .hasMessageContainingAll("cpu-old", "downsampled");
    }
  }

  /** After 200 documents without an array, each has one in another field. */
  private static void loadRareArrays() {
    CLUSTER.createIndex(INDEX, "{}");
    CLUSTER.load(
        INDEX,
        BulkReadTest.documents(
            200 + FIELDS,
            id ->
                IntStream.range(0, FIELDS)
                    .boxed()
                    .collect(
                        Collectors.toMap(
                            field -> "f" + field,
                            field -> field == id - 200 ? List.of(1, 2) : 1))));
  }

  private static long count(QueryResult result, SentRequest.Purpose purpose) {
    return result.explain().requests().stream()
        .filter(request -> request.purpose() == purpose)
        .count();
  }
}
