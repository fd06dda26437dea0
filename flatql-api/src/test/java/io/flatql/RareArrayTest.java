package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every way of reading notices one array among many single values. */
class RareArrayTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String INDEX = "rare_array";
  private static final int ROWS = 200_000;
  private static final int RARE = 170_001;
  private static final List<Long> ARRAY = List.of(5L, 3L);

  /** A client of its own, so that no test learns of the array from another. */
  private final FlatQLBuilder builder = FlatQL.builder(CLUSTER.newClient());

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(INDEX, "{\"settings\": {\"number_of_shards\": 2}}");
    CLUSTER.load(
        INDEX,
        BulkReadTest.documents(
            ROWS, id -> Map.of("_id", "d" + id, "id", id, "size", id == RARE ? ARRAY : id % 10)));
  }

  @AfterAll
  static void delete() {
    CLUSTER.deleteIndex(INDEX);
  }

  @Test
  void aLargeFilteredReadRunsAgainWithAList() {
    List<Row> rows =
        builder.build().query("SELECT id, size FROM rare_array WHERE id >= 160000").rows();

    assertThat(rows).hasSize(ROWS - 160_000);
    assertThat(rows.stream().filter(row -> row.getList("size").size() > 1).map(Row::values))
        .containsExactly(List.of((long) RARE, ARRAY));
  }

  @Test
  void aColumnWithoutTheArrayStreamsInASmallBudget() {
    try (RowStream stream =
        builder.memoryLimit(2 << 20).build().stream("SELECT id FROM rare_array")) {
      assertThat(stream.rows().mapToLong(row -> row.getLong(0)).sum())
          .isEqualTo((ROWS - 1L) * ROWS / 2);
      assertThat(BulkReadTest.hitPages(stream.explain())).isZero();
    }
  }

  @Test
  void aPushedSortRunsAgainWithAList() {
    String sql =
        "SELECT size FROM rare_array WHERE id BETWEEN 170000 AND 170005 ORDER BY size DESC LIMIT 1";

    assertThat(builder.build().query(sql).one().get(0)).isEqualTo(ARRAY);
  }

  @Test
  void aPushedAggregateDoesNotAddUpItsElements() {
    assertThatThrownBy(() -> builder.build().query("SELECT sum(size) FROM rare_array"))
        .hasMessageContaining("UNNEST");
  }

  @Test
  void aStreamThatHasHandedOutRowsFailsAndNamesTheField() {
    try (RowStream stream = builder.build().stream("SELECT id, size FROM rare_array")) {
      assertThatThrownBy(() -> stream.rows().forEach(row -> row.getLong("size")))
          .hasMessageContaining("size has several values");
      assertThat(BulkReadTest.esqlPages(stream.explain())).isPositive();
    }
  }

  @Test
  void aColumnDeclaredScalarFailsAndNamesTheDocument() {
    FlatQL flatql = builder.scalarColumns(INDEX, "size").build();

    assertThatThrownBy(() -> flatql.query("SELECT size FROM rare_array"))
        .hasMessageContaining("document \"d" + RARE + "\"");
  }
}
