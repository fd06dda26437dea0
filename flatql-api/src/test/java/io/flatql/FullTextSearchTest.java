package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MATCH, its kin and highlights, each against the request that one would write by hand. */
class FullTextSearchTest {
  private final FlatQL flatql = FlatQL.connect(Market.cluster().client());
  private final FlatQL unpushed = FlatQL.builder(Market.cluster().client()).pushdown(false).build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      MATCH('title^3, body', 'red lamp')                 | {'multi_match': {'query': 'red lamp', 'fields': ['title^3', 'body']}}
      MATCH('w.Title,w.body^.5', 'desk', 'type=most_fields') | {'multi_match': {'query': 'desk', 'fields': ['title', 'body^0.5'], 'type': 'most_fields'}}
      MATCH('w.bo*', 'desk')                             | {'multi_match': {'query': 'desk', 'fields': ['bo*']}}
      MATCH(title, 'rad lanp', 'Operator=AND; fuzziness=1;') | {'match': {'title': {'query': 'rad lanp', 'operator': 'and', 'fuzziness': 1}}}
      MATCH_PHRASE('title,body', 'with lamp', 'slop=1')  | {'match_phrase': {'body': {'query': 'with lamp', 'slop': 1}}}
      SIMPLE_QUERY_STRING('title,price', '4k" (lamp')    | {'simple_query_string': {'query': 'lamp', 'fields': ['title']}}
      QUERY('red lamp', 'default_field=title;default_operator=and') | {'match': {'title': {'query': 'red lamp', 'operator': 'and'}}}
      """)
  void findsAndScoresAsTheRequestDoes(String condition, String query) {
    JsonNode hits =
        Market.search("{'size': 30, 'sort': ['_score', 'id'], 'query': " + query + "}")
            .at("/hits/hits");
    List<List<Object>> expected =
        hits.valueStream()
            .map(
                hit ->
                    List.<Object>of(hit.at("/_source/id").asInt(), hit.path("_score").floatValue()))
            .toList();
    String sql =
        "SELECT id, _score::FLOAT FROM wares w WHERE "
            + condition
            + " ORDER BY _score DESC, id LIMIT 30";

    assertThat(expected).hasSize(30);
    assertThat(flatql.query(sql).rows()).map(Row::values).isEqualTo(expected);
    assertThat(unpushed.query(sql).rows()).map(Row::values).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\"",
        "((a",
        "a AND",
        "title:(",
        "\\",
        "~*^[",
        "/a",
        "- | +",
        "a~9999999999999"
      })
  void noTextOfASearchBoxFails(String text) {
    assertThat(
            flatql
                .query(
                    "SELECT count(*) FROM wares WHERE SIMPLE_QUERY_STRING('title,brand,price', ?)",
                    text)
                .rows())
        .hasSize(1);
  }

  @Test
  void deepParenthesesDoNotReachTheNode() {
    String sql = "SELECT count(*) FROM wares WHERE SIMPLE_QUERY_STRING(title, ?)";

    assertThat(flatql.query(sql, "(".repeat(200) + "lamp" + ")".repeat(200)).one().getInt(0))
        .isEqualTo(500);
    assertThat(Market.reads(flatql.query(sql, "(".repeat(200)).explain()))
        .noneMatch(request -> request.body().contains("(("));
  }

  @Test
  void severalMembersOfANestedObjectAreSearchedTogether() {
    QueryResult found =
        flatql.query(
            """
        SELECT id, o.label FROM wares, UNNEST(offers) AS u(o)
        WHERE id < 5 AND MATCH('o.label,o.note', 'gren', 'fuzziness=1') ORDER BY ALL""");

    assertThat(found.rows())
        .map(Row::values)
        .containsExactly(List.of(1, "green"), List.of(1, "plain"));
  }

  @Test
  void aMemberThatIsNotUnnestedMatchesInAnyObject() {
    String sql = "SELECT id FROM wares w WHERE id < 20 AND %s ORDER BY id";
    QueryResult found =
        flatql.query(sql.formatted("MATCH('offers.label^2,w.offers.NOTE', 'green')"));

    assertThat(found.rows(Integer.class))
        .containsExactly(1, 5, 6, 9, 11, 13, 16, 17)
        .isEqualTo(
            Market.idsByHand(
                """
        {'sort': 'id', 'query': {'bool': {'filter': [{'range': {'id': {'lt': 20}}}, {'nested': {'path': 'offers',
          'query': {'multi_match': {'query': 'green', 'fields': ['offers.label', 'offers.note']}}}}]}}}"""));
    assertThat(Market.rowsFetched(found.explain())).isEqualTo(8);
    assertThat(flatql.query(sql.formatted("NOT MATCH(offers.label, 'red')")).rows()).hasSize(16);
    assertThatThrownBy(() -> flatql.query(sql.formatted("MATCH(offers.lable, 'red')")))
        .hasMessageContaining("Did you mean label");
    assertThatThrownBy(() -> flatql.query(sql.formatted("MATCH('title,offers.label', 'red')")))
        .hasMessageContaining("Join several with OR");
  }

  @Test
  void aQueryOfTheClientsIsAConditionLikeAnyOther() {
    Query cheap = Query.of(query -> query.term(term -> term.field("price").value(7)));
    String sql =
        "SELECT w.id FROM wares w JOIN vendors v ON v.id = w.seller WHERE (%s OR w.id = 3) AND v.open ORDER BY 1";

    assertThat(flatql.query(sql.formatted("QUERY(w, ?)"), cheap).rows())
        .isNotEmpty()
        .isEqualTo(flatql.query(sql.formatted("price = 7")).rows());
    assertThatThrownBy(() -> flatql.query("FROM wares WHERE ?", cheap))
        .hasMessageContaining("QUERY(?)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      MATCH(title, 'a', 'fuzzy=1')      | no option "fuzzy"
      MATCH(title, 'a', 'and')          | name=value
      MATCH('title,bodi', 'a')          | body
      MATCH('title^x', 'a')             | is not a field
      MATCH('title,name', 'a')          | one table
      MATCH('title,place', 'a')         | for place
      len(highlight(price)) > 0         | a field of text
      len(highlight(title, 'encoder=htm')) > 0 | html
      """)
  void aFaultIsNamed(String condition, String words) {
    assertThatThrownBy(() -> flatql.query("FROM wares, vendors WHERE " + condition))
        .isInstanceOf(FlatQLException.class)
        .hasMessageContaining(words);
  }

  @Test
  void highlightsShowTheSearchAndNoOtherCondition() {
    JsonNode byHand =
        Market.search(
            """
        {'query': {'bool': {'must': {'match': {'title': 'big'}}, 'filter': {'term': {'id': 1}}}},
         'highlight': {'encoder': 'html', 'fields': {'title': {}}}}""");
    String sql =
        "SELECT highlight(title), highlight(body) FROM wares WHERE MATCH(title, 'big') AND title = 'green desk <big >' AND id = 1";

    for (FlatQL each : List.of(flatql, unpushed)) {
      assertThat(each.query(sql).one().values())
          .containsExactly(
              List.of(byHand.at("/hits/hits/0/highlight/title/0").asText()), List.of());
    }
    assertThat(
            flatql
                .query(
                    "SELECT highlight(title, 'encoder=default;pre_tags=[;post_tags=]')[1] FROM wares WHERE MATCH(title, 'big') AND id = 1")
                .one()
                .get(0))
        .isEqualTo("green desk <[big] >");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_score * price DESC, w.id LIMIT 5",
        "v.name, w.id LIMIT 5",
        "price, w.id LIMIT 5 OFFSET 200"
      })
  void highlightsAreFetchedOnlyForTheRowsReturned(String order) {
    String sql =
        "WITH w AS (SELECT *, _score, highlight(title) AS marked FROM wares WHERE MATCH(title, 'lamp')) SELECT w.id, marked, v.name FROM w JOIN vendors v ON v.id = w.seller ORDER BY "
            + order.replace("_score", "w._score");
    QueryResult result = flatql.query(sql);

    assertThat(result.rows()).hasSize(5).isEqualTo(unpushed.query(sql).rows());
    assertThat(Market.reads(result.explain()))
        .filteredOn(request -> request.body().contains("highlight_query"))
        .singleElement()
        .satisfies(request -> assertThat(request.replyBytes()).isLessThan(3_000));
  }

  @Test
  void theMockedClientServesAPlainMatch() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.createIndex("notes", "{}");
    mock.load(
        "notes",
        List.of(
            Map.of("id", 1, "text", "A Red-lamp."),
            Map.of("id", 2, "text", "red lamps"),
            Map.of("id", 3)));
    FlatQL mocked = FlatQL.connect(mock.client());

    assertThat(
            mocked
                .query(
                    "SELECT id FROM notes WHERE MATCH(text, 'LAMP red') ORDER BY _score DESC, id")
                .rows(Integer.class))
        .containsExactly(1, 2);
    assertThat(
            mocked
                .query("SELECT id FROM notes WHERE MATCH(text, 'lamp red', 'operator=and')")
                .rows(Integer.class))
        .containsExactly(1);
    assertThat(mocked.from("notes").where("NOT MATCH(text, 'lamp')").page(1, 1).total())
        .isEqualTo(2);
  }
}
