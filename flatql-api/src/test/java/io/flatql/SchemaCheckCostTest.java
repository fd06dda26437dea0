package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.mock.MockElasticsearch;
import io.flatql.testkit.mock.RecordedRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What keeping the schema cache exact costs in requests. */
class SchemaCheckCostTest {
  private static final String LOOKUP = "SELECT id FROM offices WHERE rank = 1";

  private final MockElasticsearch mock = Offices.mock();

  @Test
  void oneCheckCoversAllTablesAndFollowsTheLastRead() {
    FlatQL flatql = FlatQL.connect(mock.client());
    String join =
        "SELECT e.name FROM offices o JOIN employees e ON e.company = o.id WHERE o.rank = 1";
    flatql.query(join);
    mock.clearRequests();

    flatql.query(join);

    List<String> paths = mock.requests().stream().map(RecordedRequest::path).toList();
    assertThat(paths)
        .filteredOn(path -> !path.endsWith("_search"))
        .containsExactly("/employees,offices");
    assertThat(paths).last().isEqualTo("/employees,offices");
  }

  @Test
  void coldTablesAreLoadedAndSampledSideBySide() {
    String sql =
        "WITH o AS (FROM cost_offices) SELECT id FROM o WHERE id IN (SELECT company FROM cost_employees)";
    TestCluster cluster = TestCluster.shared();
    for (String index : List.of("offices", "employees")) {
      cluster.createIndex("cost_" + index, "{}");
      cluster.load("cost_" + index, "{\"id\": 1, \"company\": 1}");
    }

    List<SentRequest> sent = FlatQL.connect(cluster.newClient()).query(sql).explain().requests();

    // The second table is asked for first, so before the binder has come to it.
    assertThat(sent.get(0).path()).startsWith("/cost_employees?");
    assertThat(sent.stream().map(SentRequest::purpose))
        .startsWith(
            SentRequest.Purpose.SCHEMA,
            SentRequest.Purpose.SCHEMA,
            SentRequest.Purpose.SAMPLE,
            SentRequest.Purpose.SAMPLE);
  }

  @Test
  void theCheckStaysOffTheMasterNode() {
    TestCluster cluster = TestCluster.shared();
    cluster.createIndex("check_cost", "{\"aliases\": {\"check_cost_alias\": {}}}");
    cluster.load("check_cost", "{\"n\": 1}");
    FlatQL flatql = FlatQL.connect(cluster.newClient());
    String sql = "SELECT count(*) FROM check_cost_alias";
    flatql.query(sql);

    assertThat(flatql.query(sql).explain().requests())
        .hasSize(2)
        .filteredOn(request -> request.purpose() == SentRequest.Purpose.SCHEMA_CHECK)
        .singleElement()
        .matches(check -> check.path().contains("local=true"));
  }

  @Test
  void aClientWithAnotherTraceKeepsTheCaches() {
    FlatQL.connect(mock.client()).query(LOOKUP);

    assertThat(purposesOfLookup("traceparent"))
        .containsExactly(SentRequest.Purpose.READ, SentRequest.Purpose.SCHEMA_CHECK);
  }

  @Test
  void aClientThatMayBeAnotherUserHasItsOwnCaches() {
    FlatQL.connect(mock.client()).query(LOOKUP);

    for (String header : List.of("Authorization", "es-security-runas-user", "X-Tenant")) {
      assertThat(purposesOfLookup(header))
          .contains(SentRequest.Purpose.SCHEMA, SentRequest.Purpose.SAMPLE);
      assertThat(purposesOfLookup(header)).doesNotContain(SentRequest.Purpose.SCHEMA);
    }
  }

  private List<SentRequest.Purpose> purposesOfLookup(String header) {
    ElasticsearchClient derived =
        mock.client().withTransportOptions(options -> options.setHeader(header, "x"));
    return FlatQL.connect(derived).query(LOOKUP).explain().requests().stream()
        .map(SentRequest::purpose)
        .toList();
  }
}
