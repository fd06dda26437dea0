package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parameters that meet a float or an ip field, or stand where a column's name should. */
class ParameterMeaningTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "ratings",
        """
        {"mappings": {"properties": {"stars": {"type": "float"}, "voter": {"type": "ip"}}}}""");
    CLUSTER.load(
        "ratings",
        List.of(
            Map.of("stars", 4.7, "voter", "2001:db8::1"),
            Map.of("stars", 2.2, "voter", "10.0.0.1")));
  }

  @AfterAll
  static void drop() {
    CLUSTER.deleteIndex("ratings");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stars = ?",
        "stars >= ?",
        "stars IN (?, 9)",
        "stars BETWEEN ? AND 5",
        "stars - ? = 0",
        "list_contains([stars], ?)"
      })
  void aDoubleMeansItsDigitsBesideAFloat(String condition) {
    assertThat(stars(condition, 4.7)).containsExactly(4.7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stars IN (?)", "stars = ANY(?)", "list_contains(?, stars)"})
  void soDoesEachDoubleOfACollection(String condition) {
    assertThat(stars(condition, List.of(4.7, 0.1))).containsExactly(4.7);
  }

  @Test
  void aDoubleStaysOneAnywhereElse() {
    assertThat(flatql.query("SELECT ?", 4.7).rows().get(0).get(0)).isEqualTo(4.7);
    assertThat(stars("stars < ?", 1e300)).hasSize(2);
  }

  @Test
  void aTextBesideAnAddressMustBeOne() {
    assertThat(stars("voter = ?", "2001:DB8:0::1")).containsExactly(4.7);
    assertThat(stars("voter = ANY(?)", List.of("2001:DB8:0::1"))).containsExactly(4.7);
    assertThatThrownBy(() -> stars("voter = ?", "10.0.0.0/8")).hasMessageContaining("cidr_match");
  }

  @Test
  void aParameterCannotNameTheSortKey() {
    assertThatThrownBy(() -> flatql.query("SELECT stars FROM ratings ORDER BY ?", "stars"))
        .hasMessageContaining("ORDER BY a parameter");
    assertThatThrownBy(() -> flatql.from("ratings").orderBy("'stars'").fetch())
        .hasMessageContaining("sorts nothing");
  }

  private List<@Nullable Double> stars(String condition, Object parameter) {
    return flatql.query("SELECT stars FROM ratings WHERE " + condition, parameter).rows().stream()
        .map(row -> row.getDouble(0))
        .toList();
  }
}
