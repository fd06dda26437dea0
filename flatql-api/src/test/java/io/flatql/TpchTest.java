package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.data.GeneratedTable;
import io.flatql.testkit.data.Tpch;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The TPC-H queries at scale 0.01 on a real node, against DuckDB on the same rows. */
class TpchTest {
  private static final List<GeneratedTable> TABLES = Tpch.tables(0.01);
  private static DuckDb duckDb;

  @BeforeAll
  static void load() throws SQLException {
    duckDb = new DuckDb();
    for (GeneratedTable table : TABLES) {
      table.loadInto(TestCluster.shared(), table.definition(2));
      table.loadInto(duckDb.connection());
    }
  }

  @AfterAll
  static void drop() throws SQLException {
    duckDb.close();
    TABLES.forEach(table -> TestCluster.shared().deleteIndex(table.name()));
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void agreesWithDuckDb(int number) {
    String sql = Tpch.query(number);
    assertThat(Answers.of(FlatQL.connect(TestCluster.shared().client()).query(sql), true))
        .isNotEmpty()
        .isEqualTo(Answers.of(duckDb.rows(sql), true));
  }
}
