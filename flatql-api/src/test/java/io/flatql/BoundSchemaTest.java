package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a statement reads is what it was bound to, however its tables change meanwhile. */
class BoundSchemaTest {
  private static final String COUNT = "SELECT count(*) FROM bound_alias WHERE k = 'Key 3'";
  private static final String TWO_READS =
      "SELECT n FROM bound_old WHERE k = 'Key 3' UNION ALL SELECT n FROM bound_old WHERE k = 'Key 4'";

  private final TestCluster cluster = TestCluster.shared();

  @ParameterizedTest
  @ValueSource(strings = {"", ", \"filter\": {\"range\": {\"n\": {\"lt\": 100}}}"})
  void anAliasMayMoveBeforeAnyRequestOfALookup(String filter) {
    create("bound_old", "keyword");
    create("bound_new", "text");
    try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
      FlatQL flatql = FlatQL.connect(cluster.newClient(proxy.url()));
      // Which of the search and its check reaches the proxy first is up to chance.
      for (int round = 0; round < 6; round++) {
        proxy.beforeEachRequest(() -> {});
        point("bound_old", filter);
        flatql.query(COUNT);
        AtomicInteger left = new AtomicInteger(round == 0 ? 1 : 2);
        proxy.beforeEachRequest(
            () -> {
              if (left.decrementAndGet() == 0) {
                point("bound_new", filter);
              }
            });

        assertThat(flatql.query(COUNT).one().getLong(0)).isEqualTo(filter.isEmpty() ? 20 : 10);
      }
    }
  }

  @Test
  void theNewFilterOfAnAliasAppliesAtOnce() {
    create("bound_old", "keyword");
    FlatQL flatql = FlatQL.connect(cluster.newClient());
    for (int limit : List.of(100, 50)) {
      point("bound_old", ", \"filter\": {\"range\": {\"n\": {\"lt\": %d}}}".formatted(limit));
      assertThat(flatql.query(COUNT).one().getLong(0)).isEqualTo(limit / 10);
    }
  }

  @Test
  void anIndexMayBeRecreatedBeforeAnyRequestOfAStatement() {
    try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
      for (int request = 1; request <= 6; request++) {
        create("bound_old", "keyword");
        AtomicInteger left = new AtomicInteger(request);
        proxy.beforeEachRequest(
            () -> {
              if (left.decrementAndGet() == 0) {
                create("bound_old", "text");
              }
            });

        assertThat(FlatQL.connect(cluster.newClient(proxy.url())).query(TWO_READS).rows())
            .hasSize(40);
      }
    }
  }

  @Test
  void aMappingThatKeepsGrowingLetsAStatementFinish() {
    create("bound_old", "keyword");
    try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
      proxy.beforeEachRequest(
          () -> cluster.load("bound_old", "{\"f" + proxy.requests() + "\": 1}"));

      assertThat(FlatQL.connect(cluster.newClient(proxy.url())).query(TWO_READS).rows())
          .hasSize(40);
      assertThat(proxy.requests()).isLessThan(15);
    }
  }

  @Test
  void twoNamesForTheSameIndicesShareASnapshot() {
    create("bound_ledger", "keyword");
    try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
      proxy.beforeEachRequest(() -> cluster.load("bound_ledger", "{\"n\": 1}"));
      Row counts =
          FlatQL.connect(cluster.newClient(proxy.url()))
              .query(
                  "SELECT (SELECT count(*) FROM bound_ledger), (SELECT count(*) FROM \"bound_ledger*\")")
              .one();

      assertThat(counts.getLong(0)).isGreaterThan(200).isEqualTo(counts.getLong(1));
    }
  }

  @Test
  void anExclusionAppliesOnceItMatches() {
    cluster.deleteIndex("bound_part_temp");
    create("bound_part_1", "keyword");
    FlatQL flatql = FlatQL.connect(cluster.newClient());
    String sql = "SELECT count(*) FROM \"bound_part_*,-bound_part_temp\"";
    assertThat(flatql.query(sql).one().getLong(0)).isEqualTo(200);

    create("bound_part_temp", "keyword");
    assertThat(flatql.query(sql).one().getLong(0)).isEqualTo(200);
    cluster.deleteIndex("bound_part_temp");
    assertThat(flatql.query(sql).one().getLong(0)).isEqualTo(200);
  }

  @Test
  void aSchemaOfManyFieldsIsNeverStale() {
    String fields =
        IntStream.range(0, 10_100)
            .mapToObj("\"f%d\": {\"type\": \"byte\"}"::formatted)
            .collect(Collectors.joining(", "));
    for (String index : List.of("bound_wide_1", "bound_wide_2")) {
      cluster.createIndex(
          index,
          """
          {"settings": {"number_of_replicas": 0, "index.mapping.total_fields.limit": 20000},
           "mappings": {"properties": {"k": {"type": "keyword"}, "n": {"type": "keyword"}, %s}}}"""
              .formatted(fields));
      cluster.load(index, "{\"k\": \"a\", \"n\": \"7\"}");
    }
    FlatQL flatql = FlatQL.connect(cluster.newClient());
    String sql = "SELECT k, n FROM \"bound_wide_*\" LIMIT 1";
    assertThat(flatql.query(sql).one().values()).containsExactly("a", "7");
    assertThat(flatql.query(sql).explain().requests())
        .noneMatch(request -> request.purpose() == SentRequest.Purpose.SCHEMA);

    cluster.request(
        "PUT", "/bound_wide_*/_mapping", "{\"runtime\": {\"n\": {\"type\": \"long\"}}}");
    assertThat(flatql.query(sql).one().values()).containsExactly("a", 7L);
    cluster.request(
        "PUT", "/bound_wide_*/_mapping", "{\"_meta\": {\"flatql\": {\"lists\": [\"k\"]}}}");
    assertThat(flatql.query(sql).one().values()).containsExactly(List.of("a"), 7L);
    List.of("bound_wide_1", "bound_wide_2").forEach(cluster::deleteIndex);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void indicesOutsideTheTimeFilterHaveNoSayInAType(boolean pushdown) {
    Map.of("bound_day_1", "keyword", "bound_day_2", "long")
        .forEach(
            (index, type) -> {
              cluster.createIndex(
                  index,
                  """
                  {"mappings": {"properties": {"at": {"type": "date"}, "status": {"type": "%s"}}}}"""
                      .formatted(type));
              cluster.load(
                  index,
                  "{\"at\": \"2026-09-0%s\", \"status\": 502}".formatted(index.substring(10)));
            });
    FlatQL flatql = FlatQL.builder(cluster.newClient()).pushdown(pushdown).build();
    String from = " FROM \"bound_day_*\" WHERE \"at\" ";

    assertThat(flatql.query("SELECT status" + from + ">= '2026-09-02'").one().get(0))
        .isEqualTo(502L);
    assertThat(flatql.query("SELECT sum(status)" + from + ">= '2026-09-02'").one().getLong(0))
        .isEqualTo(502);
    assertThat(flatql.query("SELECT max(status + 1)" + from + ">= '2026-09-03'").one().get(0))
        .isNull();
    assertThat(flatql.query("SELECT status" + from + "< '2026-09-02'").one().get(0))
        .isEqualTo("502");
    // The planner weighs these by counts of the whole table, which have no time filter.
    assertThat(
            flatql
                .query("SELECT sum(status * year(\"at\"))" + from + ">= '2026-09-02'")
                .one()
                .getLong(0))
        .isEqualTo(502 * 2026);
    assertThat(
            flatql
                .query(
                    "SELECT status"
                        + from
                        + ">= '2026-09-02' ORDER BY status::VARCHAR || \"at\"::DATE::VARCHAR, status LIMIT 1")
                .one()
                .get(0))
        .isEqualTo(502L);
    assertThat(
            flatql
                .query(
                    "SELECT max(status), count(DISTINCT status)"
                        + from
                        + ">= '2026-09-02' AND length(status::VARCHAR) > 1")
                .one()
                .get(0))
        .isEqualTo(502L);
    assertThatThrownBy(() -> flatql.query("SELECT sum(status)" + from + ">= '2026-09-01'"))
        .hasMessageContaining("VARCHAR");
  }

  private void create(String index, String type) {
    cluster.createIndex(
        index,
        """
        {"settings": {"number_of_replicas": 0},
         "mappings": {"properties": {"k": {"type": "%s"}, "n": {"type": "long"}}}}"""
            .formatted(type));
    cluster.load(
        index,
        IntStream.range(0, 200).mapToObj(n -> Map.of("k", "Key " + n % 10, "n", n)).toList());
  }

  private void point(String index, String options) {
    cluster.request(
        "POST",
        "/_aliases",
        """
        {"actions": [{"remove": {"index": "bound_*", "alias": "bound_alias", "must_exist": false}},
                     {"add": {"index": "%s", "alias": "bound_alias"%s}}]}"""
            .formatted(index, options));
  }
}
