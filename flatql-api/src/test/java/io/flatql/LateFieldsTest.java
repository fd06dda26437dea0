package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that were written before their field was mapped, and so are not in the index. */
class LateFieldsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String SIZE = "\"size\": {\"type\": \"long\"}";

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());
  private final String name = "late" + UUID.randomUUID().toString().substring(0, 8);

  @Test
  void aLoneValueIsFoundAmongManyDocumentsWithoutOne() {
    create(name, "");
    CLUSTER.load(name, Collections.nCopies(12_000, "{}"));
    CLUSTER.load(name, "{\"size\": 9}");
    CLUSTER.load(name, Collections.nCopies(2_000, "{}"));
    map(name, SIZE);
    CLUSTER.load(name, "{\"size\": 5}");
    assertThat(column("SELECT size FROM %s WHERE size = 9")).containsExactly("9");
    assertThat(column("SELECT sum(size) FROM %s")).containsExactly("14");
    assertThat(column("SELECT median(size) FROM %s")).containsExactly("7.0");
    assertThat(column("SELECT size FROM %s ORDER BY size DESC LIMIT 1")).containsExactly("9");
    assertThat(column("SELECT count(*) FROM %s WHERE size IS NULL")).containsExactly("14000");
  }

  @Test
  void aMemberAddedToANestedFieldIsFound() {
    String parts = "\"parts\": {\"type\": \"nested\", \"properties\": {%s}}";
    create(name, parts.formatted("\"id\": {\"type\": \"long\"}"));
    CLUSTER.load(name, "{\"parts\": [{\"id\": 1}, {\"id\": 2, \"size\": 9}]}");
    String sql = "SELECT part.id FROM %s, UNNEST(parts) u(part) WHERE part.";
    assertThat(column(sql + "id = 1")).containsExactly("1");
    map(name, parts.formatted(SIZE));
    CLUSTER.load(name, "{\"parts\": [{\"id\": 3, \"size\": 9}]}");
    assertThat(column(sql + "size = 9")).containsExactlyInAnyOrder("2", "3");
  }

  @Test
  void aTargetOfCopyToThatWasAddedLaterIsFound() {
    CLUSTER.createIndex(name, "{\"mappings\": {\"properties\": {%s}}}".formatted(SIZE));
    CLUSTER.load(name, "{\"size\": 9}");
    map(
        name,
        "\"size\": {\"type\": \"long\", \"copy_to\": \"copy\"}, \"copy\": {\"type\": \"long\"}");
    CLUSTER.load(name, "{\"size\": 5}");
    assertThat(column("SELECT copy FROM %s WHERE copy > 0")).containsExactlyInAnyOrder("9", "5");
  }

  @Test
  void aTimeFilterDoesNotRuleOutAnIndexWhoseTimeIsLate() {
    for (String index : List.of(name + "-1", name + "-2")) {
      create(index, SIZE);
    }
    CLUSTER.load(name + "-1", "{\"size\": 1, \"at\": \"2026-03-01\"}");
    map(name + "-*", "\"at\": {\"type\": \"date\"}");
    CLUSTER.load(name + "-1", "{\"size\": 2, \"at\": \"2020-03-01\"}");
    CLUSTER.load(name + "-2", "{\"size\": 3, \"at\": \"2026-03-01\"}");
    assertThat(column("SELECT size FROM \"%s-*\" WHERE \"at\" > '2026-01-01'"))
        .containsExactlyInAnyOrder("1", "3");
  }

  @Test
  void whatAFilteredAliasShowsDoesNotClearItsIndex() {
    create(name, "\"id\": {\"type\": \"long\"}");
    CLUSTER.load(name, "{\"id\": 1, \"size\": 9}");
    map(name, SIZE);
    CLUSTER.load(name, "{\"id\": 2, \"size\": 9}");
    String filter = "{\"filter\": {\"term\": {\"id\": 2}}}";
    CLUSTER.request("PUT", "/%s/_alias/%<s_new".formatted(name), filter);
    assertThat(column("SELECT id FROM %s_new WHERE size = 9")).containsExactly("2");
    assertThat(column("SELECT id FROM %s WHERE size = 9")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aValueThatBecomesVisibleAfterTheFirstStatementIsFound() {
    create(name, "");
    CLUSTER.request("PUT", "/" + name + "/_settings", "{\"refresh_interval\": -1}");
    CLUSTER.request("POST", "/" + name + "/_doc", "{\"size\": 9}");
    map(name, SIZE);
    assertThat(column("SELECT size FROM %s WHERE size = 9")).isEmpty();
    CLUSTER.request("POST", "/" + name + "/_refresh");
    assertThat(column("SELECT size FROM %s WHERE size = 9")).containsExactly("9");
  }

  /** Each case is a definition, a document, a change, and a condition that the document meets. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"mappings": {"runtime": {"k": {"type": "keyword"}}}} | {"k": "a"} | {"runtime": {"k": null}, "properties": {"k": {"type": "keyword"}}} | k = 'a'
          {"mappings": {"properties": {"k": {"type": "text"}}}} | {"k": "a"} | {"properties": {"k": {"type": "text", "norms": false}}} | k IS NOT NULL
          {"mappings": {"dynamic": false}} | {"k": "abc"} | {"properties": {"k": {"type": "keyword", "ignore_above": 2}}} | k LIKE 'a%%'
          {"mappings": {"dynamic": false}} | {"k.e": "a"} | {"properties": {"k": {"type": "flattened"}}} | k.e = 'a'
          {"mappings": {"dynamic": false}} | {"k": [{}]} | {"properties": {"k": {"type": "nested", "properties": {"a": {"type": "long"}}}}} | k IS NOT NULL
          {"mappings": {"properties": {"k": {"type": "long"}, "t": {"type": "text"}}}} | {"k": "7", "t": "x"} | {"properties": {"k": {"type": "long", "coerce": false}}} | k + length(t) = 8
          """)
  void aChangeOfTheMappingLosesNoDocument(
      String definition, String document, String change, String condition) {
    CLUSTER.createIndex(name, definition);
    CLUSTER.load(name, document);
    CLUSTER.request("PUT", "/" + name + "/_mapping", change);
    assertThat(column("SELECT count(*) FROM %s WHERE " + condition)).containsExactly("1");
  }

  @Test
  void aFieldThatWasOverTheLimitOfTheIndexIsFound() {
    CLUSTER.createIndex(
        name,
        """
        {"settings": {"mapping.total_fields": {"limit": 1, "ignore_dynamic_beyond_limit": true}},
         "mappings": {"properties": {"id": {"type": "long"}}}}""");
    CLUSTER.load(name, Collections.nCopies(500, "{}"));
    String document = "{\"size\": 5, \"box\": {\"size\": 6}}";
    CLUSTER.load(name, document);
    CLUSTER.request("PUT", "/" + name + "/_settings", "{\"mapping.total_fields.limit\": 9}");
    CLUSTER.load(name, document);
    assertThat(column("SELECT count(*) FROM %s WHERE size = 5")).containsExactly("2");
    assertThat(column("SELECT sum(box.size) FROM %s")).containsExactly("12");
  }

  @Test
  void aShrinkOfUnevenShardsLosesNoValue() {
    CLUSTER.createIndex(
        name + "-wide",
        "{\"settings\": {\"number_of_shards\": 2}, \"mappings\": {\"dynamic\": false}}");
    CLUSTER.load(name + "-wide", Collections.nCopies(1_000, "{\"_routing\": \"a\", \"size\": 1}"));
    map(name + "-wide", SIZE);
    for (String routing : List.of("b", "c", "d", "e")) {
      CLUSTER.load(name + "-wide", "{\"_routing\": \"" + routing + "\", \"size\": 1}");
    }
    CLUSTER.request("PUT", "/" + name + "-wide/_block/write");
    CLUSTER.request("POST", "/" + name + "-wide/_shrink/" + name + "?wait_for_active_shards=1");
    assertThat(column("SELECT count(*) FROM %s WHERE size = 1")).containsExactly("1004");
  }

  @Test
  void aStreamFindsLateValuesInEachBranchOfAUnion() {
    List<String> branches = new ArrayList<>();
    for (int day = 1; day <= 3; day++) {
      create(name + "-" + day, "\"day\": {\"type\": \"date\"}");
      CLUSTER.load(name + "-" + day, "{\"size\": 9, \"day\": \"2026-01-0" + day + "\"}");
      branches.add(
          "FROM \"%s-*\" WHERE day = '2026-01-0%d' AND (size = 9 OR %<d < 3)".formatted(name, day));
    }
    map(name + "-*", SIZE);
    try (RowStream rows = flatql.stream(String.join(" UNION ALL ", branches))) {
      assertThat(rows.rows().map(row -> row.get("size"))).containsExactly(9L, 9L, 9L);
    }
  }

  @Test
  void aPromotedFieldIsFoundBesideARareOneAndInLargeDocuments() {
    String rare = "\"rare\": {\"type\": \"long\"}, \"body\": {\"type\": \"text\"}";
    CLUSTER.createIndex(
        name + "-1", "{\"mappings\": {\"properties\": {%s, %s}}}".formatted(rare, SIZE));
    CLUSTER.load(name + "-1", Collections.nCopies(200, "{\"size\": 9, \"body\": \"x\"}"));
    CLUSTER.createIndex(
        name + "-2",
        "{\"mappings\": {\"properties\": {%s}, \"runtime\": {%s}}}".formatted(rare, SIZE));
    CLUSTER.load(
        name + "-2", Collections.nCopies(9, Map.of("size", 9, "body", "x ".repeat(400_000))));
    CLUSTER.request(
        "PUT",
        "/" + name + "-2/_mapping",
        "{\"runtime\": {\"size\": null}, \"properties\": {%s}}".formatted(SIZE));
    assertThat(column("SELECT length(body), rare FROM \"%s-*\" WHERE size = 9")).hasSize(209);
  }

  @Test
  void splitsFindLateValues() {
    create(name, "");
    CLUSTER.load(name, "{\"size\": 9}", "{}");
    map(name, SIZE);
    CLUSTER.load(name, "{\"size\": 9}", "{\"size\": 5}");
    Relation nines = flatql.sql("SELECT size FROM " + name + " WHERE size = 9");
    FlatQL worker = FlatQL.connect(CLUSTER.newClient());
    try (Splits splits = nines.splits(SplitBy.parts(2))) {
      assertThat(splits.list())
          .flatMap(split -> worker.from(Split.decode(split.encode())).fetch().rows())
          .hasSize(2);
    }
  }

  @Test
  void aFieldThatNoOldDocumentHasIsStillAggregatedInTheCluster() {
    create(name, "");
    CLUSTER.load(name, Collections.nCopies(500, "{}"));
    map(name, SIZE);
    CLUSTER.load(name, "{\"size\": 5}");
    QueryResult sum = flatql.query("SELECT count(*) FROM " + name + " WHERE size IS NULL");
    assertThat(sum.rows().get(0).getLong(0)).isEqualTo(500);
    assertThat(sum.explain().toString()).doesNotContain("_seq_no");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void documentsAreNotReadIfTheMappingIsAsCreatedOrSaysThatNoFieldIsLate(boolean isChanged) {
    create(name, SIZE);
    CLUSTER.load(name, Collections.nCopies(5_000, "{}"));
    if (isChanged) {
      CLUSTER.request(
          "PUT", "/" + name + "/_mapping", "{\"_meta\": {\"flatql\": {\"lateFields\": false}}}");
    }
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL proxied = FlatQL.connect(CLUSTER.newClient(proxy.url()));
      assertThat(proxied.query("FROM " + name + " WHERE size = 1").rows()).isEmpty();
      assertThat(proxy.replyBytes()).isLessThan(20_000);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void pushdownChangesNoAnswer(long seed) {
    Random random = new Random(seed);
    CLUSTER.createIndex(
        name,
        """
        {"settings": {"number_of_shards": %d, "max_result_window": 40},
         "mappings": {"dynamic": false, "properties": {"id": {"type": "long"}}}}"""
            .formatted(seed));
    CLUSTER.load(name, documents(random, 0, 0.01));
    map(
        name,
        SIZE
            + """
            , "code": {"type": "text", "fields": {"raw": {"type": "keyword"}}},
            "labels": {"type": "flattened"},
            "parts": {"type": "nested", "properties": {"size": {"type": "long"}}}""");
    CLUSTER.load(name, documents(random, 600, 0.5));
    FlatQL unpushed = FlatQL.builder(CLUSTER.client()).pushdown(false).build();
    for (String sql :
        List.of(
            "SELECT id FROM %s WHERE size > 3 OR code = 'c1'",
            "SELECT id FROM %s WHERE size <> 2 AND code NOT LIKE 'c1%%'",
            "SELECT count(*) FROM %s WHERE code IS NULL",
            "SELECT count(*) FROM %s WHERE parts IS NOT NULL",
            "SELECT id FROM %s WHERE labels.env = 'e1'",
            "SELECT code, count(*), sum(size), min(size) FROM %s GROUP BY code",
            "SELECT id, size FROM %s ORDER BY size, id LIMIT 30",
            "SELECT id FROM %s ORDER BY code NULLS FIRST, id LIMIT 590",
            "SELECT id FROM %s, UNNEST(parts) u(part) WHERE part.size < 2",
            "SELECT a.id, b.id FROM %s a JOIN %<s b ON b.size = a.id WHERE a.id < 3")) {
      assertThat(text(flatql, sql)).as(sql).isNotEmpty().isEqualTo(text(unpushed, sql));
    }
  }

  private static List<String> documents(Random random, int firstId, double share) {
    List<String> documents = new ArrayList<>();
    for (int id = firstId; id < firstId + 600; id++) {
      StringBuilder document = new StringBuilder("{\"id\": " + id);
      for (String field :
          List.of(
              "\"size\": %d",
              "\"code\": \"c%d\"",
              "\"labels\": {\"env\": \"e%d\"}",
              "\"parts\": [{\"size\": %d}]")) {
        if (random.nextDouble() < share) {
          document.append(", ").append(field.formatted(random.nextInt(5)));
        }
      }
      documents.add(document + "}");
    }
    return documents;
  }

  private List<String> text(FlatQL engine, String sql) {
    return engine.query(sql.formatted(name)).rows().stream().map(Row::toString).sorted().toList();
  }

  private List<String> column(String sql) {
    return flatql.query(sql.formatted(name)).rows().stream()
        .map(row -> String.valueOf(row.get(0)))
        .toList();
  }

  private static void create(String index, String properties) {
    CLUSTER.createIndex(
        index, "{\"mappings\": {\"dynamic\": false, \"properties\": {" + properties + "}}}");
  }

  private static void map(String index, String properties) {
    CLUSTER.request("PUT", "/" + index + "/_mapping", "{\"properties\": {" + properties + "}}");
  }
}
