package io.flatql;

import static io.flatql.BulkReadTest.documents;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** How many hits a page asks for, and in what order tied rows come. */
class PagingTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String INDEX = "paging";
  private static final String TEXT =
      "{\"mappings\": {\"properties\": {\"body\": {\"type\": \"text\", \"index\": false}}}}";
  private static final Pattern SIZE = Pattern.compile("\"size\" ?: ?(\\d+)");

  private final FlatQL flatql = FlatQL.connect(CLUSTER.newClient());

  @AfterAll
  static void delete() {
    CLUSTER.deleteIndex(INDEX);
  }

  @Test
  void largeDocumentsAfterSmallOnesDoNotComeInOnePage() {
    CLUSTER.createIndex(INDEX, TEXT);
    String large = "word ".repeat(2_000);
    CLUSTER.load(INDEX, documents(3_500, id -> Map.of("body", id < 1_500 ? "small" : large)));

    QueryResult result = flatql.query("SELECT count(reverse(body)), max(length(body)) FROM paging");

    assertThat(result.rows().get(0).getLong(0)).isEqualTo(3_500);
    assertThat(result.explain().requests())
        .flatMap(request -> SIZE.matcher(request.body()).results().toList())
        .isNotEmpty()
        .allSatisfy(size -> assertThat(Integer.parseInt(size.group(1))).isLessThan(3_000));
  }

  @Test
  void aFewThousandSmallDocumentsAreOneSearchOnceTheirSizeIsKnown() {
    CLUSTER.createIndex(INDEX, TEXT);
    CLUSTER.load(INDEX, documents(3_000, id -> Map.of("id", id, "body", "small")));
    String sql = "SELECT body FROM paging WHERE id >= ?";
    assertThat(searches(flatql.query("SELECT id FROM paging"))).isEqualTo(1);
    assertThat(searches(flatql.query(sql, 2_500))).isEqualTo(1);
    assertThat(flatql.query(sql, 0).rows()).hasSize(3_000);
    assertThat(searches(flatql.query(sql, 1))).isEqualTo(1);
  }

  @Test
  void tiedRowsKeepTheirOrderThroughEveryLimitAndAMerge() {
    CLUSTER.createIndex(
        INDEX, "{\"settings\": {\"number_of_shards\": 2, \"max_result_window\": 50}}");
    for (int segment = 0; segment < 4; segment++) {
      int first = 30 * segment;
      CLUSTER.load(INDEX, documents(30, id -> Map.of("id", first + id, "rank", id % 2)));
    }
    String sql = "SELECT id FROM paging ORDER BY rank LIMIT ? OFFSET ?";
    List<Row> paged = new ArrayList<>(flatql.query(sql, 20, 0).rows());
    CLUSTER.request("POST", "/paging/_forcemerge?max_num_segments=1");
    CLUSTER.request("POST", "/paging/_refresh");
    for (int offset = 20; offset < 120; offset += 20) {
      paged.addAll(flatql.query(sql, 20, offset).rows());
    }

    assertThat(paged).doesNotHaveDuplicates().isEqualTo(flatql.query(sql, 120, 0).rows());
  }

  private static int searches(QueryResult result) {
    return result.explain().fetch(INDEX).requests().stream().mapToInt(Explain.Request::count).sum();
  }
}
