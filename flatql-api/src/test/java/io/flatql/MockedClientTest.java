package io.flatql;

import static io.flatql.FlatQLException.Code.UNKNOWN_TABLE;
import static io.flatql.Offices.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.testkit.mock.MockElasticsearch;
import io.flatql.testkit.mock.RecordedRequest;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a join sends and returns, and how explain reports it. */
class MockedClientTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String JOIN =
      """
      SELECT o.id, e.name FROM offices o JOIN employees e ON e.company = o.id
      WHERE o.rank = ? AND reverse(e.name) <> 'nhoJ'""";

  private final MockElasticsearch mock = Offices.mock();
  private final FlatQL flatql = FlatQL.connect(mock.client());

  @Test
  void joinSendsItsFilterAndThenItsKeys() throws IOException {
    assertThat(flatql.query(JOIN, 1).one().values()).containsExactly("UK", "Lucy");

    assertThat(sent("offices", "rank")).contains(JSON.readTree("1"));
    assertThat(sent("employees", "company"))
        .extracting(JsonNode::toString)
        .anyMatch(keys -> keys.contains("\"UK\"") && !keys.contains("FR"));
    assertThat(mock.requests())
        .allSatisfy(request -> assertThat(request.headers().get("X-Opaque-Id")).contains("flatql"));
  }

  @Test
  void fluentJoinSendsWhatItsSqlDoes() throws IOException {
    Relation fluent =
        flatql
            .from("offices")
            .as("o")
            .where("o.rank = ?", 1)
            .join(
                flatql.from("employees").as("e"), Join.on("e.company = o.id").type(JoinType.INNER))
            .where("reverse(e.name) <> 'nhoJ'")
            .select("o.id", "e.name");
    Explain ofFluent = fluent.fetch().explain();
    // A client of its own, which has no counts cached either.
    Explain ofSql = FlatQL.connect(Offices.mock().client()).query(JOIN, 1).explain();
    assertThat(ofFluent.engineSteps()).isEqualTo(ofSql.engineSteps());
    for (String alias : List.of("o", "e")) {
      assertThat(queries(ofFluent.fetch(alias)))
          .isNotEmpty()
          .isEqualTo(queries(ofSql.fetch(alias)));
    }
  }

  @Test
  void explainIsObjectsTextAndJson() throws IOException {
    Explain explain = flatql.query(JOIN, 1).explain();

    assertThat(explain.fetch("o").pushed()).containsExactly("rank = 1");
    Explain.Fetch employees = explain.fetch("e");
    assertThat(employees.table()).isEqualTo("employees");
    assertThat(employees.rows()).isEqualTo(2);
    assertThat(employees.notPushed().keySet()).singleElement().asString().contains("reverse");
    assertThat(explain.engineSteps()).contains("hash join");
    failure(UNKNOWN_TABLE, () -> explain.fetch("x"));

    assertThat(explain.toString())
        .containsPattern("offices o +1 row .* pushed: rank = 1")
        .contains("employees was filtered to the 1 join key found in offices", "not pushed")
        .contains("POST /employees/_search", "{\"term\":{\"company\":\"UK\"}}")
        .doesNotContain("match_all");
    assertThat(explain.toVerboseString()).contains("# count of e", "match_all");
    assertThat(explain.steps())
        .extracting(Explain.Step::description)
        .containsExactly("Stage 1", "Result");
    assertThat(explain.steps().get(1).inputs()).extracting(Explain.Step::rows).containsExactly(1L);

    JsonNode json = JSON.readTree(explain.toJson());
    assertThat(json.get("fetches").findValuesAsText("alias")).containsExactlyInAnyOrder("o", "e");
    assertThat(json.at("/fetches/0/requests/0/body").has("query")).isTrue();
  }

  @Test
  void explainAloneFetchesNoRows() {
    Explain planned = flatql.sql(JOIN, 1).explain();
    assertThat(planned.fetches()).hasSize(2).allMatch(fetch -> fetch.rows() == 0);
    assertThat(planned.fetch("o").pushed()).containsExactly("rank = 1");
    assertThat(flatql.query("EXPLAIN ANALYZE " + JOIN, 1).one().getString("explain"))
        .contains("2 rows");
  }

  @Test
  void workThatTheMockLacksIsDoneInTheEngine() {
    assertThat(
            Offices.lines(
                flatql.sql(
                    "SELECT company, max(age) FROM employees WHERE name LIKE '%y' GROUP BY ALL ORDER BY 2 DESC LIMIT 1")))
        .containsExactly("US-50");
  }

  @Test
  void richerFullTextPointsToTheRealNode() {
    assertThatThrownBy(
            () -> flatql.query("FROM employees WHERE MATCH(name, 'Mary', 'fuzziness=1')"))
        .isInstanceOf(FlatQLException.class)
        .hasMessageContaining("TestCluster");
  }

  private static Set<JsonNode> queries(Explain.Fetch fetch) throws IOException {
    Set<JsonNode> queries = new HashSet<>();
    for (Explain.Request request : fetch.requests()) {
      queries.add(JSON.readTree(request.body()).required("query"));
    }
    return queries;
  }

  /** What the searches of an index said about a field. */
  private List<JsonNode> sent(String index, String field) {
    return mock.requests().stream()
        .filter(request -> request.path().equals("/" + index + "/_search"))
        .map(RecordedRequest::json)
        .flatMap(body -> body.path("query").findValues(field).stream())
        .toList();
  }
}
