package io.flatql.es.pushdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.column.ColumnDeclarations;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappingSettings;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.IndexProfile;
import io.flatql.es.table.IndexSession;
import io.flatql.planner.bind.Binder;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.bind.scope.LookAhead;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.optimize.Optimizer;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.syntax.Views;
import io.flatql.testkit.mock.MockElasticsearch;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The DSL for conditions on each type of field, with the mappings served by a mocked client. */
class PushdownTest {
  private static final MockElasticsearch CLUSTER = new MockElasticsearch();

  @BeforeAll
  static void createIndices() {
    CLUSTER.createIndex(
        "things",
        """
        {"settings": {"index.max_terms_count": 3},
         "mappings": {"_meta": {"flatql": {"lists": ["tags", "sizes"]}}, "properties": {
          "code": {"type": "keyword"}, "tags": {"type": "keyword"}, "sizes": {"type": "long"},
          "count": {"type": "integer"}, "huge": {"type": "unsigned_long"},
          "half": {"type": "half_float"}, "ratio": {"type": "double"}, "open": {"type": "boolean"},
          "price": {"type": "scaled_float", "scaling_factor": 100},
          "at": {"type": "date", "format": "yyyy"}, "tick": {"type": "date_nanos"},
          "host": {"type": "ip"}, "labels": {"type": "flattened"}, "path": {"type": "wildcard"},
          "kind": {"type": "constant_keyword", "value": "tool"}, "release": {"type": "version"},
          "family": {"type": "join", "relations": {"question": "answer"}},
          "note": {"type": "match_only_text"}, "place": {"type": "geo_point"},
          "name": {"type": "text", "fields": {"raw": {"type": "keyword", "ignore_above": 9}}},
          "folded": {"type": "keyword", "normalizer": "lowercase"},
          "filled": {"type": "keyword", "null_value": "none"},
          "dark": {"type": "keyword", "index": false, "doc_values": false},
          "lines": {"type": "nested", "properties": {"sku": {"type": "keyword"}}}}}}
        """);
    CLUSTER.createIndex("part-1", "{\"mappings\":{\"properties\":{\"code\":{\"type\":\"long\"}}}}");
    CLUSTER.createIndex(
        "part-2", "{\"mappings\":{\"properties\":{\"code\":{\"type\":\"keyword\"}}}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          code = 'a'                     => {term:{code:a}}
          code <> 'a'                    => {bool:{filter:[{exists:{field:code}}],must_not:[{term:{code:a}}]}}
          code = 'a' OR code = 'b'       => {terms:{code:[a,b]}}
          count IN (1, 2, 3, 4)          => {bool:{should:[{terms:{count:[1,2,3]}},{terms:{count:[4]}}],minimum_should_match:1}}
          code IS NULL                   => {bool:{must_not:[{exists:{field:code}}]}}
          code ILIKE 'a_b%'              => {regexp:{code:{value:[aA].[bB].*,flags:NONE}}}
          count / 4 > 2                  => {range:{count:{gte:9}}}
          host LIKE '10.1.%'             => {range:{host:{gte:10.1.0.0,lte:10.1.255.255}}}
          code LIKE 'a%'                 => {prefix:{code:a}}
          path LIKE '%a*_'               => {wildcard:{path:{value:*a\\\\*?}}}
          count > 1.5                    => {range:{count:{gte:2}}}
          count < 5000000000             => {exists:{field:count}}
          CAST(count AS VARCHAR) = '7'   => {term:{count:7}}
          huge > 18446744073709551613    => {range:{huge:{gte:18446744073709551614}}}
          half > 2049                    => {range:{half:{gte:2050.0}}}
          ratio = 0                      => {range:{ratio:{gte:-0.0,lte:0.0}}}
          price > 1.5                    => {range:{price:{gte:1.505}}}
          price = 1.25                   => {term:{price:1.25}}
          open                           => {term:{open:true}}
          "at" <= '2026-10-01'           => {range:{at:{lt:2026-10-01T00:00:00.001Z,format:strict_date_optional_time_nanos}}}
          year("at") = 2026              => {range:{at:{gte:2026-01-01T00:00:00Z,lt:2027-01-01T00:00:00Z,format:strict_date_optional_time_nanos}}}
          "at"::DATE > '2026-10-01'      => {range:{at:{gte:2026-10-02T00:00:00Z,format:strict_date_optional_time_nanos}}}
          tick > '1960-01-01'            => {exists:{field:tick}}
          host::TEXT IN ('10.0.0.1', 'x') => {term:{host:10.0.0.1}}
          cidr_match(host, '10.0.0.0/8') => {range:{host:{gte:10.0.0.0,lte:10.255.255.255}}}
          host > '10.0.0.9'              => {range:{host:{gt:10.0.0.9}}}
          labels.env = 'prod'            => {term:{labels.env:prod}}
          kind = 'tool'                  => {match_all:{}}
          release = '1.2.3'              => {term:{release:1.2.3}}
          family.name = 'answer'         => {term:{family:answer}}
          _id IN (7, 8)                  => {ids:{values:[7,8]}}
          _routing = 'r'                 => {term:{_routing:r}}
          _index LIKE 'th%'              => {match_all:{}}
          list_contains(tags, 'a')       => {term:{tags:a}}
          sizes BETWEEN 2 AND 4          => {range:{sizes:{gte:2,lte:4}}}
          NOT MATCH(note, 'a')           => {bool:{must_not:[{match:{note:{query:a,lenient:true}}}]}}
          """)
  void exactConditionsAreNotCheckedAgain(String condition, String dsl) {
    GroupQuery query = only(condition);
    assertThat(text(query.query())).isEqualTo(dsl);
    assertThat(query.rechecks()).isEmpty();
    assertThat(query.guard()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          folded = 'A'        => {term:{folded:A}}
          folded <> 'A'       => {match_all:{}}
          folded > 'A'        => {match_all:{}}
          path ILIKE 'Ka%'    => {wildcard:{path:{value:?a*,case_insensitive:true}}}
          note = '1.0'        => {match:{note:{query:1.0,operator:and,analyzer:default,zero_terms_query:all,auto_generate_synonyms_phrase_query:false}}}
          family.parent = '1' => {term:{family#question:1}}
          release > '1.2'     => {match_all:{}}
          host::TEXT > '10'   => {match_all:{}}
          place IS NULL       => {match_all:{}}
          dark = 'a'          => {match_all:{}}
          code = 7            => {match_all:{}}
          path >= 'a'         => {match_all:{}}
          path LIKE '%😀%'    => {match_all:{}}
          """)
  void otherConditionsSendASupersetAndAreCheckedAgain(String condition, String dsl) {
    GroupQuery query = only(condition);
    assertThat(text(query.query())).isEqualTo(dsl);
    assertThat(query.rechecks()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {"count = 1.5", "half = 2049", "price = 1.255", "kind <> 'tool'", "_id = ''"})
  void impossibleConditionsAskForNothing(String condition) {
    assertThat(translate("things WHERE " + condition).groups()).isEmpty();
  }

  @Test
  void aKeywordSubFieldIsExactUnlessADocumentIsMissingFromIt() {
    GroupQuery query = only("name LIKE 'a%'");
    String hidden =
        "{term:{_ignored:name.raw}},"
            + "{bool:{filter:[{exists:{field:name}}],must_not:[{exists:{field:name.raw}}]}}";
    assertThat(text(query.query())).contains("{prefix:{name.raw:a}}," + hidden);
    assertThat(String.valueOf(query.guard()).replace("\"", "")).contains(hidden);
    assertThat(query.rechecks()).isEmpty();
    assertThat(query.guardedRechecks()).hasSize(1);
  }

  @Test
  void aLongListOfValuesIsNotSentToAWildcardField() {
    String values =
        IntStream.range(0, 100).mapToObj(i -> "'" + i + "'").collect(Collectors.joining(","));
    assertThat(only("path IN (" + values + ")").query()).isEqualTo(Dsl.ALL);
  }

  @Test
  void aNullValueIsGuardedAgainst() {
    GroupQuery query = only("filled IS NULL");
    assertThat(text(query.query())).contains("{term:{filled:none}}");
    assertThat(query.guardedRechecks()).hasSize(1);
  }

  @Test
  void theEndsOfARangeStayApartInCaseTheFieldHoldsAnArray() {
    GroupQuery query = only("count > 1 AND count < 5");
    assertThat(text(query.query()))
        .isEqualTo("{bool:{filter:[{range:{count:{gte:2}}},{range:{count:{lte:4}}}]}}");
    assertThat(query.watched()).hasSize(1);
  }

  @Test
  void aFilterOnUnnestedObjectsBecomesANestedQuery() {
    ScanQuery query = translate("things, UNNEST(lines) AS t(line) WHERE line.sku = 'pen'");
    assertThat(text(query.groups().get(0).query()))
        .isEqualTo("{nested:{query:{term:{lines.sku:pen}},path:lines,ignore_unmapped:true}}");
  }

  @Test
  void eachGroupOfIndicesIsAskedInItsOwnTerms() {
    assertThat(translate("\"part-*\" WHERE code IN ('007', '7')").groups())
        .extracting(group -> text(group.query()))
        .containsExactly(
            "{bool:{filter:[{term:{_index:part-1}},{term:{code:7}}]}}",
            "{bool:{filter:[{term:{_index:part-2}},{terms:{code:[007,7]}}]}}");
  }

  @Test
  void onlyConditionsOnDatesRuleOutIndices() {
    assertThat(translate("things WHERE code = 'a'").timeFilter()).isNull();
    assertThat(translate("things WHERE code = 'a' AND year(\"at\") = 2026").timeFilter())
        .isEqualTo(only("year(\"at\") = 2026").query());
  }

  private static GroupQuery only(String condition) {
    List<GroupQuery> groups = translate("things WHERE " + condition).groups();
    assertThat(groups).hasSize(1);
    return groups.get(0);
  }

  private static ScanQuery translate(String from) {
    IndexSession.Setup setup =
        new IndexSession.Setup(
            ColumnDeclarations.NONE,
            (table, scan, query, context) -> fail("Nothing is read"),
            JsonNode.class::cast);
    try (IndexSession session =
        new IndexSession(
            ClusterClient.of(CLUSTER.client()), setup, ClusterClient.of(CLUSTER.client()).open())) {
      Functions functions = FunctionRegistry.standard();
      PlanWithOutputs bound =
          Binder.bind(
                  SqlParser.statement("SELECT 1 FROM " + from),
                  session,
                  functions,
                  Views.NONE,
                  LookAhead.REFUSED,
                  Parameters.NONE,
                  Instant.EPOCH,
                  () -> {})
              .relation();
      PlanNode node = new Optimizer(functions, () -> {}).optimize(bound).plan();
      while (!(node instanceof Filter filter && filter.input() instanceof Scan scan)) {
        node = node.children().get(0);
      }
      ScanRequest request =
          new ScanRequest(
              scan.columns(),
              Exprs.conjuncts(filter.condition()),
              List.of(),
              new StatementTrace(0).scan("table", "table"));
      List<ConcreteIndex> indices = indicesOf(scan.table().name());
      return Pushdown.translate(indices, indices, request, EnumSet.allOf(Capability.class));
    }
  }

  private static List<ConcreteIndex> indicesOf(String table) {
    return CLUSTER
        .request("GET", "/" + table)
        .propertyStream()
        .map(
            index -> {
              Map<String, String> settings =
                  IndexProfile.of(index.getValue().path("settings")).settings();
              IndexMapping mapping =
                  IndexMapping.parse(
                      index.getValue().path("mappings"),
                      MappingSettings.of(settings),
                      new HashMap<>());
              return ConcreteIndex.of(index.getKey(), settings, mapping);
            })
        .toList();
  }

  private static String text(JsonNode query) {
    return query.toString().replace("\"", "");
  }
}
