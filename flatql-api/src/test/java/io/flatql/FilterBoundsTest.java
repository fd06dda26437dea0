package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** At the edges of each type, the cluster selects the rows that the engine selects. */
class FilterBoundsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final FlatQL PUSHING = FlatQL.connect(CLUSTER.client());
  private static final FlatQL READING = FlatQL.builder(CLUSTER.client()).pushdown(false).build();

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "bounds-1",
        """
        {"mappings": {"properties": {"id": {"type": "integer"}, "tiny": {"type": "byte"},
          "big": {"type": "long", "index": false}, "half": {"type": "half_float"},
          "single": {"type": "float"}, "wide": {"type": "double", "null_value": 1},
          "moment": {"type": "date", "format": "epoch_second||strict_date_optional_time"},
          "tick": {"type": "date_nanos"}, "host": {"type": "ip"}, "mixed": {"type": "date"},
          "word": {"type": "keyword", "index": false, "ignore_above": 3},
          "prose": {"type": "text", "analyzer": "standard", "search_analyzer": "keyword"},
          "labels": {"type": "flattened", "ignore_above": 3}}}}
        """);
    CLUSTER.load(
        "bounds-1",
        """
        {"id": 1, "tiny": -128, "big": 9007199254740993, "half": -0.0, "single": 0.1, "wide": -0.0,
         "moment": "1969-12-31T23:59:59.999Z", "tick": "1970-01-01T00:00:00.000000001Z",
         "host": "::ffff:10.0.0.1", "word": "", "prose": "New York", "labels": {"env": "long"},
         "mixed": "2026-10-01"}""",
        """
        {"id": 2, "tiny": 127, "big": -9223372036854775808, "half": 2049, "single": 16777217,
         "wide": null, "moment": "2026-10-01T00:00:00.001Z", "host": "2001:DB8:0::1",
         "tick": "2026-10-01T00:00:00.000000001Z", "word": "\\u212Aa", "prose": "---",
         "labels": {"env": 7}}""",
        """
        {"id": 3, "tiny": 0, "big": 0, "half": 0.0, "single": -0.0, "wide": 1, "host": "10.1.0.0",
         "moment": "9999-12-31T23:59:59.999Z", "tick": "2026-10-01T00:00:00Z", "word": "kayak",
         "prose": "york new", "labels": {"env": "a"}}""",
        "{\"id\": 4, \"half\": -0.00000006, \"moment\": \"0000-06-01T00:00:00Z\"}",
        "{\"id\": 5}");
    CLUSTER.createIndex(
        "bounds-2",
        """
        {"mappings": {"properties": {"id": {"type": "integer"}, "mixed": {"type": "keyword"},
          "big": {"type": "float"}, "tick": {"type": "date"}}}}
        """);
    CLUSTER.load("bounds-2", "{\"id\": 6, \"mixed\": \"n/a\", \"big\": 0.5, \"tick\": -1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tiny                          | -129; -128; 126.5; 127; 1e30
          big                           | 9007199254740992; -9223372036854775808; 0.5
          half                          | 0; 2048; 2049; -1e-7; 1e9
          single                        | 0; 0.1; 0.1::DOUBLE; 16777217
          wide                          | 0; 1; 'nan'::DOUBLE; '-inf'::DOUBLE
          moment                        | '1970-01-01'; '2026-10-01 00:00:00.0005'; '9999-12-31 23:59:59.999'; '0001-01-01'
          date_trunc('month', moment)   | '1969-12-01'; '2026-10-02'
          year(moment)                  | 1969; 0; 9999
          tick                          | '1960-01-01'; '2026-10-01'; '2026-10-01 00:00:00.000000001'; '2300-01-01'
          tick::DATE                    | '1970-01-01'; '2026-10-01'
          host                          | '10.0.0.1'; '2001:db8::1'; '2001:db8:0::1'; '10.0.0.0'
          mixed                         | 'n/a'; '2026-10-01 00:00:00'
          word                          | ''; 'kayak'
          prose                         | 'New York'; '---'
          labels.env                    | 'long'; '7'
          """)
  void comparisonsAgree(String operand, String constants) {
    List<String> values = List.of(constants.split("; ", -1));
    List<String> conditions = new ArrayList<>(List.of(operand + " IS NULL"));
    for (String value : values) {
      for (String operator : List.of("=", "<>", "<", ">")) {
        conditions.add(operand + " " + operator + " " + value);
      }
      conditions.add("NOT (%s <= %s)".formatted(operand, value));
    }
    conditions.add(operand + " IN (" + String.join(", ", values) + ")");
    assertAgree(conditions.toArray(String[]::new));
  }

  @Test
  void patternsAndBlocksAgree() {
    assertAgree(
        "word ILIKE 'ka%'",
        "word NOT LIKE '_a'",
        "labels.env LIKE 'lo%'",
        "cidr_match(host, '10.0.0.9/16', '2001:db8::/32')",
        "NOT cidr_match(host, '::/0')");
  }

  @Test
  void moreValuesThanTheClusterAllowsClausesAgree() {
    assertAgree(
        many("moment IN (", "TIMESTAMP '%04d-12-31 23:59:59.999'") + ")",
        many("big IN (", "%d") + ", 0)",
        many("prose IN (", "'a b c d %d'") + ", 'New York')");
  }

  private static String many(String start, String format) {
    return IntStream.rangeClosed(1, 3000)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(", ", start, ""));
  }

  private static void assertAgree(String... conditions) {
    String table = " FROM \"bounds-*\"";
    List<Row> truths =
        READING.query("SELECT " + String.join(", ", conditions) + ", id" + table).rows();
    for (int i = 0; i < conditions.length; i++) {
      int position = i;
      assertThat(PUSHING.query("SELECT id" + table + " WHERE " + conditions[i]).rows())
          .as(conditions[i])
          .map(row -> row.get("id"))
          .containsExactlyInAnyOrderElementsOf(
              truths.stream()
                  .filter(row -> Objects.equals(row.get(position), true))
                  .map(row -> row.get("id"))
                  .toList());
    }
  }
}
