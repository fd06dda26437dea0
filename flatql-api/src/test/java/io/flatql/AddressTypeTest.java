package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.arrow.IpcReader;
import io.flatql.engine.data.vector.Batch;
import io.flatql.testkit.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is fetched for work on an {@code ip} field, and how its values reach the application. */
class AddressTypeTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final int ADDRESSES = 200;
  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  /** Each address twice, and ten documents with none. A page of hits holds at most 50. */
  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "visits_by_ip",
        """
        {"settings": {"max_result_window": 50},
         "mappings": {"properties": {"n": {"type": "integer"}, "addr": {"type": "ip"}}}}""");
    CLUSTER.load(
        "visits_by_ip",
        IntStream.range(0, 2 * ADDRESSES + 10)
            .mapToObj(
                n -> n < 2 * ADDRESSES ? Map.of("n", n, "addr", "10.0.0." + n / 2) : Map.of("n", n))
            .toList());
  }

  @AfterAll
  static void drop() {
    CLUSTER.deleteIndex("visits_by_ip");
  }

  @Test
  void rangesSortsAndGroupsFetchOnlyTheirAnswer() {
    assertFetches(4, "SELECT n FROM visits_by_ip WHERE addr BETWEEN '10.0.0.9' AND '10.0.0.10'");
    assertFetches(4, "SELECT addr FROM visits_by_ip ORDER BY addr DESC LIMIT 4");
    assertFetches(ADDRESSES + 1, "SELECT addr, count(*) FROM visits_by_ip GROUP BY addr");
  }

  @Test
  void aSortOverManyPagesPassesThroughTheNulls() {
    List<@Nullable Object> expected = new ArrayList<>();
    IntStream.range(0, 2 * ADDRESSES + 5)
        .forEach(n -> expected.add(n < 2 * ADDRESSES ? "10.0.0." + n / 2 : null));
    assertThat(flatql.query("SELECT addr FROM visits_by_ip ORDER BY addr LIMIT 405").rows())
        .extracting(row -> row.get(0))
        .isEqualTo(expected);
  }

  @Test
  void addressesAndJsonAreTextToTheApplication() throws IOException {
    String sql =
        "SELECT addr, [addr], {'n': n}::JSON FROM visits_by_ip WHERE n IN (2, 400) ORDER BY n";
    assertThat(flatql.query(sql).columns())
        .extracting(column -> column.type() + " " + column.type().kind())
        .containsExactly("IP VARCHAR", "IP[] LIST", "JSON VARCHAR");

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    flatql.stream(sql).writeArrow(bytes);
    Batch rows = new IpcReader(new ByteArrayInputStream(bytes.toByteArray())).next();
    assertThat(rows.columns())
        .extracting(column -> column.type() + " " + column.get(0) + " " + column.get(1))
        .containsExactly(
            "VARCHAR 10.0.0.1 null",
            "VARCHAR[] [10.0.0.1] [null]",
            "VARCHAR {\"n\":2} {\"n\":400}");
  }

  private void assertFetches(int rows, String sql) {
    QueryResult result = flatql.query(sql);
    assertThat(result.rows()).hasSize(rows);
    assertThat(result.explain().fetch("visits_by_ip").rows()).as(sql).isLessThan(2L * rows);
  }
}
