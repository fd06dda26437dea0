package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A call that takes text or a list means the same whatever the client has read before. */
class ListHistoryTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int LAST = 299;

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "late_array",
        """
        {"mappings": {"properties": {"id": {"type": "integer"}, "tags": {"type": "keyword"}}}}""");
    CLUSTER.load(
        "late_array",
        IntStream.rangeClosed(0, LAST)
            .mapToObj(id -> Map.of("id", id, "tags", id == LAST ? List.of("a", "b") : "red"))
            .toList());
  }

  @AfterAll
  static void drop() {
    CLUSTER.deleteIndex("late_array");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          len(tags);                  3
          tags[1];                    r
          tags[1:2];                  re
          contains(tags, 're');       true
          tags || tags;               redred
          len(coalesce(tags, NULL));  3
          len(any_value(tags));       3
          array_length(tags);         1
          array_extract(tags, 1);     red
          """)
  void anArrayThatAnotherStatementMetChangesNothing(String call, String expected) {
    // The first rows of an index are its sample, and the array lies beyond them.
    FlatQL flatql = FlatQL.connect(CLUSTER.client());
    assertThat(value(flatql, "SELECT tags FROM late_array WHERE id = " + LAST)).isEqualTo("[a, b]");
    assertThat(value(flatql, "SELECT " + call + " FROM late_array WHERE id = 0"))
        .isEqualTo(expected);
    assertThat(value(flatql, "SELECT tags FROM late_array WHERE id = 0")).isEqualTo("[red]");
  }

  @Test
  void aStatementThatMeetsTheArrayItselfReadsLists() {
    FlatQL flatql = FlatQL.connect(CLUSTER.client());
    for (int run = 0; run < 2; run++) {
      assertThat(value(flatql, "SELECT sum(len(tags)) FROM late_array")).isEqualTo("301");
    }
  }

  private static String value(FlatQL flatql, String sql) {
    return String.valueOf(flatql.query(sql).rows().get(0).get(0));
  }
}
