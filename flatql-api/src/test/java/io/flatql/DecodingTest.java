package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.mock.MockElasticsearch;
import java.math.BigDecimal;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Cells that depend on how documents are asked for, or on types that not every node has. */
class DecodingTest {
  @Test
  void fractionsKeepTheSpellingThatWasIndexed() {
    TestCluster cluster = TestCluster.shared();
    cluster.createIndex(
        "spellings",
        """
        {"settings": {"max_result_window": 2}, "mappings": {"properties": {
          "code": {"type": "text"}, "at": {"type": "date", "format": "epoch_second"},
          "labels": {"type": "flattened"}, "unread": {"type": "long"}}}}""");
    cluster.load(
        "spellings",
        "{\"code\": \"a\"}",
        "{\"code\": \"b\"}",
        "{\"code\": 2.50, \"at\": 1790856000.5, \"labels\": {\"rate\": 0.0001}, \"unread\": 1}",
        "{\"code\": \"c\"}");
    try (FlatQL flatql = FlatQL.connect(cluster.client())) {
      assertThat(flatql.query("SELECT code FROM spellings").rows())
          .extracting(row -> row.get(0))
          .containsExactlyInAnyOrder("a", "b", "2.50", "c");
      assertThat(
              flatql
                  .query("SELECT code, s.at, labels, labels.rate FROM spellings s WHERE unread = 1")
                  .one()
                  .values())
          .containsExactly(
              "2.50", Instant.parse("2026-10-01T12:00:00.500Z"), "{\"rate\":0.0001}", "0.0001");
    } finally {
      cluster.deleteIndex("spellings");
    }
  }

  @Test
  void typesFromOptionalModulesAreRead() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.createIndex(
        "posts",
        """
        {"mappings": {"properties": {
          "a": {"type": "scaled_float", "scaling_factor": 10}, "b": {"type": "match_only_text"},
          "c": {"type": "wildcard"}, "d": {"type": "constant_keyword", "value": "blog"},
          "e": {"type": "unsigned_long"}, "f": {"type": "version"},
          "g": {"type": "join", "relations": {"question": "answer"}}}}}""");
    mock.load(
        "posts",
        """
        {"a": 2.26, "b": "Two words", "c": "/var/*", "e": 18446744073709551615, "f": "1.10.0-rc1",
         "g": {"name": "answer", "parent": "q1"}}""");

    assertThat(FlatQL.connect(mock.client()).query("SELECT * FROM posts").one().values())
        .containsExactly(
            2.3,
            "Two words",
            "/var/*",
            "blog",
            new BigDecimal("18446744073709551615"),
            "1.10.0-rc1",
            "answer",
            "q1");
  }
}
