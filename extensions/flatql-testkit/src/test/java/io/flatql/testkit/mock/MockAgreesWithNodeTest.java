package io.flatql.testkit.mock;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.TestElasticsearch;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the mock serves, it answers as a real node does. */
class MockAgreesWithNodeTest {
  private static final MockElasticsearch MOCK = new MockElasticsearch();

  @BeforeAll
  static void loadBoth() {
    for (TestElasticsearch target : List.of(MOCK, TestCluster.shared())) {
      target.createIndex(
          "kit_agree",
          json(
              """
              {'aliases': {'kit_agreed': {'filter': {'term': {'open': true}}}},
               'mappings': {'properties': {
                'code': {'type': 'keyword'}, 'count': {'type': 'integer', 'ignore_malformed': true},
                'half': {'type': 'half_float'}, 'exact': {'type': 'date_nanos'},
                'local': {'type': 'date', 'format': 'dd/MM/yyyy||epoch_second'},
                'label': {'type': 'alias', 'path': 'code'}, 'owner.age': {'type': 'short'},
                'closed': {'type': 'object', 'dynamic': false},
                'lines': {'type': 'nested', 'properties': {'sku': {'type': 'keyword'}}}}}}"""));
      target.load(
          "kit_agree",
          json(
              """
              {'_id': 1, 'code': 'a', 'count': 7.9, 'ratio': 0.1, 'open': true, 'name': 'New York',
               'at': '2026-10-01T12:00:00.250Z', 'owner': {'age': 3}, 'half': 2049,
               'exact': '2026-10-01T00:00:00.000000500Z', 'lines': [{'sku': 'x', 'n': 1}]}"""),
          json(
              """
              {'_id': 2, 'code': ['ab', null, '😀'], 'count': '7', 'ratio': 2, 'open': 'false',
               'at': '2026-10-02', 'owner.age': 40, 'local': '05/03/2026', 'closed': {'a': 1}}"""),
          json(
              """
              {'_id': 3, 'code': '～', 'count': 'many', 'name': '', 'at': 1790856000000, 'none': [],
               'owner': [{'age': 5, 'pet.kind': 'cat'}, {'age': null}], 'local': 86400}"""),
          json(
              "{'_id': 4, 'code': 7, 'count': -2, 'at': '2026-10-01T23:30:00-02:00', 'name': null}"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'match_all': {}}",
        "{'term': {'code': 'ab'}}",
        "{'term': {'label': {'value': '7', '_name': 'seven'}}}",
        "{'term': {'count': 7}}",
        "{'term': {'ratio': 0.1}}",
        "{'term': {'half': 2048}}",
        "{'term': {'open': false}}",
        "{'term': {'name.keyword': 'New York'}}",
        "{'term': {'at': '2026-10-01'}}",
        "{'term': {'lines.sku': 'x'}}",
        "{'term': {'unmapped': 1}}",
        "{'term': {'owner.pet.kind.keyword': 'cat'}}",
        "{'terms': {'at': [1790856000250, 1790856000000]}}",
        "{'terms': {'owner.age': [3, 40, 41], 'boost': 1}}",
        "{'terms': {'code': []}}",
        "{'ids': {'values': ['2', '9']}}",
        "{'prefix': {'code': 'a'}}",
        "{'range': {'code': {'gt': '～'}}}",
        "{'range': {'count': {'gte': -2, 'lt': 7}}}",
        "{'range': {'owner.age': {'gt': 3, 'lte': 5}}}",
        "{'range': {'at': {'gt': '2026-10-01'}}}",
        "{'range': {'at': {'lte': '2026-10-01T12:00:00.249Z', 'format': 'strict_date_optional_time_nanos'}}}",
        "{'range': {'exact': {'gt': '2026-10-01T00:00:00.000000499Z'}}}",
        "{'range': {'local': {'lt': '1970-01-02T00:00:00.001Z', 'format': 'strict_date_optional_time'}}}",
        "{'range': {'local': {'gte': '05/03/2026'}}}",
        "{'exists': {'field': 'count'}}",
        "{'exists': {'field': 'name'}}",
        "{'exists': {'field': 'owner'}}",
        "{'exists': {'field': 'closed.a'}}",
        "{'bool': {'must_not': {'exists': {'field': 'ratio'}}}}",
        "{'bool': {'should': [{'term': {'count': -2}}, {'ids': {'values': ['1'], '_name': 'one'}}]}}",
        "{'bool': {'filter': {'term': {'count': 7}}, 'should': {'bool': {'_name': 'a', 'filter': {'term': {'code': 'a'}}}}}}",
        "{'bool': {'must': {'term': {'count': 7}}, 'should': {'term': {'code': 'a'}}, 'minimum_should_match': 1}}"
      })
  void matchesTheSameDocuments(String query) {
    assertThat(hits(MOCK, "kit_agree", query))
        .isEqualTo(hits(TestCluster.shared(), "kit_agree", query));
  }

  @Test
  void appliesTheFilterOfAnAlias() {
    assertThat(hits(MOCK, "kit_agreed", "{'match_all': {}}")).containsExactly("1");
  }

  @Test
  void infersTheSameMapping() {
    String path = "/kit_agree/_mapping";
    JsonNode real = TestCluster.shared().request("GET", path);

    assertThat((Object) MOCK.request("GET", path)).isEqualTo(real);
  }

  private static List<String> hits(TestElasticsearch target, String index, String query) {
    JsonNode reply =
        target.request("POST", "/" + index + "/_search", json("{'query': " + query + "}"));
    return reply
        .at("/hits/hits")
        .valueStream()
        .map(hit -> hit.path("_id").asText() + hit.path("matched_queries"))
        .sorted()
        .toList();
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
