package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.Version;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What differs between versions of the server, on a real node of each. */
class ServerVersionsTest {
  private static final int DOCUMENTS = 10_500;

  @Test
  void version95() {
    try (TestCluster cluster = start(Version.V9_5)) {
      readsPagesJoinsAndSplits(cluster, "{}");
      readsPagesJoinsAndSplits(cluster, "{\"index.mode\": \"columnar\"}");

      FlatQL flatql = FlatQL.connect(cluster.client());
      create(cluster, "vectors", "{}", "{\"v\": {\"type\": \"dense_vector\", \"dims\": 2}}");
      cluster.load("vectors", "{\"v\": [0.5, 1.5]}");
      assertThat(values(flatql, "SELECT v FROM vectors")).containsExactly("[0.5,1.5]");

      create(
          cluster,
          "logs",
          "{\"index.mode\": \"logsdb_columnar\"}",
          "{\"n\": {\"type\": \"long\"}}");
      cluster.load("logs", "{\"@timestamp\": \"2026-01-01\", \"n\": \"none\"}");
      assertThat(values(flatql, "SELECT n FROM logs")).isEqualTo(Arrays.asList((Object) null));

      create(cluster, "logs", "{\"index.mode\": \"logsdb\"}", "{\"n\": {\"type\": \"long\"}}");
      cluster.load("logs", "{\"@timestamp\": \"2026-01-01\", \"n\": 1}");
      create(
          cluster,
          "metrics",
          "{\"index.mode\": \"time_series\", \"index.routing_path\": [\"host\"]}",
          """
          {"host": {"type": "keyword", "time_series_dimension": true},
           "cpu": {"type": "long", "time_series_metric": "gauge"}}""");
      cluster.load("metrics", "{\"@timestamp\": \"2026-01-01\", \"host\": \"a\", \"cpu\": 2}");
      cluster.request(
          "PUT",
          "/_cluster/settings",
          "{\"persistent\": {\"search.allow_expensive_queries\": false}}");
      assertThat(values(flatql, "SELECT n FROM logs WHERE \"@timestamp\" > '2025-01-01'"))
          .containsExactly(1L);
      assertThat(values(flatql, "SELECT cpu FROM metrics WHERE cpu > 1 AND host = 'a'"))
          .containsExactly(2L);
    }
  }

  @Test
  void version815() {
    try (TestCluster cluster = start(Version.V8_15)) {
      readsPagesJoinsAndSplits(cluster, "{}");

      create(cluster, "days", "{}", "{\"d\": {\"type\": \"date\"}}");
      cluster.load("days", "{\"d\": \"1969-12-31\"}");
      assertThat(
              values(
                  FlatQL.connect(cluster.client()),
                  "SELECT count(*) FROM days WHERE d IN ('1969-12-31', '1980-01-01')"))
          .containsExactly(1L);

      // A split is the first to meet the refusal here.
      cluster.request(
          "PUT",
          "/_cluster/settings",
          "{\"persistent\": {\"search.allow_expensive_queries\": false}}");
      assertThat(rowsOfSplits(FlatQL.connect(cluster.newClient()), "k LIKE '%99'"))
          .isEqualTo(DOCUMENTS / 100);
    }
  }

  @Test
  void version717WithItsFieldTypes() {
    try (TestCluster cluster = start(Version.V7_17)) {
      readsPagesJoinsAndSplits(cluster, "{}");

      create(
          cluster,
          "extras_1",
          "{}",
          """
          {"price": {"type": "scaled_float", "scaling_factor": 100}, "note": {"type": "match_only_text"},
           "title": {"type": "search_as_you_type"}, "words": {"type": "token_count", "analyzer": "standard"},
           "family": {"type": "join", "relations": {"order": "line"}}}""");
      cluster.load(
          "extras_1",
          """
          {"_id": "1", "price": 1.256, "note": "Red fox", "title": "One", "words": "a b", "family": "order"}""",
          """
          {"_routing": "1", "price": 3, "note": "fox", "family": {"name": "line", "parent": "1"}}""");
      create(cluster, "extras_2", "{}", "{\"note\": {\"type\": \"match_only_text\"}}");
      cluster.load("extras_2", "{\"note\": \"fox\"}");
      FlatQL flatql = FlatQL.connect(cluster.client());
      assertThat(
              flatql
                  .query("SELECT price, title, words FROM extras_1 WHERE note = 'Red fox'")
                  .one()
                  .values())
          .containsExactly(1.26, "One", "a b");
      assertThat(values(flatql, "SELECT sum(price) FROM extras_1 WHERE price >= 1.26"))
          .containsExactly(4.26);
      assertThat(
              values(
                  flatql,
                  "SELECT c.price FROM extras_1 c JOIN extras_1 p ON c.family.parent = p._id"))
          .containsExactly(3.0);
      assertThat(values(flatql, "SELECT price FROM \"extras_*\" ORDER BY _score, price LIMIT 2"))
          .containsExactly(1.26, 3.0);
    }
  }

  @Test
  void version819WithTheTypeVersion() {
    TestCluster cluster = TestCluster.shared();
    assumeTrue(
        cluster
            .request("GET", "/_nodes/plugins")
            .findValuesAsText("name")
            .contains("mapper-version"),
        "The given node lacks the module mapper-version");
    create(cluster, "releases", "{}", "{\"v\": {\"type\": \"version\"}}");
    cluster.load("releases", "{\"v\": \"1.9.0\"}", "{\"v\": \"1.10.0\"}");
    FlatQL flatql = FlatQL.connect(cluster.client());

    // SQL compares them as text, which is not the cluster's order.
    assertThat(values(flatql, "SELECT v FROM releases ORDER BY v LIMIT 1"))
        .containsExactly("1.10.0");
    assertThat(values(flatql, "SELECT v FROM releases WHERE v > '1.2'")).containsExactly("1.9.0");
    assertThat(values(flatql, "SELECT v FROM releases WHERE v = '1.10.0'"))
        .containsExactly("1.10.0");
  }

  @Test
  void anotherProductIsRefusedInOneSentence() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, 2);
          exchange.getResponseBody().write(new byte[] {'{', '}'});
          exchange.close();
        });
    server.start();
    try {
      URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
      assertThatThrownBy(() -> FlatQL.connect(TestCluster.shared().newClient(url)).query("FROM t"))
          .hasMessageContainingAll("8.12 or later", "OpenSearch");
    } finally {
      server.stop(0);
    }
  }

  private static TestCluster start(Version version) {
    assumeTrue(
        version.canRunHere(), "No JDK for " + version + "; name one in flatql.test.javaHome");
    return TestCluster.builder().version(version).heapMegabytes(512).start();
  }

  /** Each of these needs a point in time, and the time filter an index filter on it. */
  private static void readsPagesJoinsAndSplits(TestCluster cluster, String settings) {
    create(
        cluster,
        "items",
        settings,
        """
        {"n": {"type": "long"}, "k": {"type": "keyword"}, "day": {"type": "date"}}""");
    cluster.load(
        "items",
        IntStream.range(0, DOCUMENTS)
            .mapToObj(n -> Map.of("n", n, "k", "k" + n, "day", "2026-01-01"))
            .toList());
    FlatQL flatql = FlatQL.connect(cluster.newClient());

    assertThat(values(flatql, "SELECT k FROM items WHERE n = 7")).containsExactly("k7");
    assertThat(values(flatql, "SELECT n FROM items WHERE \"day\" > '2025-01-01'"))
        .hasSize(DOCUMENTS)
        .doesNotHaveDuplicates();
    assertThat(
            values(
                flatql, "SELECT b.k FROM items a JOIN items b ON b.n = a.n + 1 WHERE a.k = 'k7'"))
        .containsExactly("k8");
    assertThat(values(flatql, "SELECT max(n) FROM items GROUP BY \"day\""))
        .containsExactly(DOCUMENTS - 1L);
    assertThat(rowsOfSplits(flatql, "n >= 500")).isEqualTo(DOCUMENTS - 500);
    assertThat(cluster.openSearchContexts()).isZero();
  }

  private static long rowsOfSplits(FlatQL flatql, String condition) {
    try (Splits splits =
        flatql.sql("SELECT n FROM items WHERE " + condition).splits(SplitBy.parts(3))) {
      return splits.list().stream()
          .mapToLong(split -> flatql.from(split).fetch().rows().size())
          .sum();
    }
  }

  private static void create(TestCluster cluster, String index, String settings, String fields) {
    cluster.createIndex(
        index,
        "{\"settings\": %s, \"mappings\": {\"properties\": %s}}".formatted(settings, fields));
  }

  private static List<Object> values(FlatQL flatql, String sql) {
    return flatql.query(sql).rows().stream().map(row -> row.get(0)).toList();
  }
}
