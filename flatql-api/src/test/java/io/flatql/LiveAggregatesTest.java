package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Every document changes between the requests of a statement. A strategy that takes several
 * requests must still give the answer of one moment.
 */
class LiveAggregatesTest {
  private static final int CHANGES_PER_STATEMENT = 6;

  /** The documents of a version. No two versions have the same values or the same heavy users. */
  private static final String VERSION =
      """
      SELECT id, 'h' || ((id + %1$d) %% 5) AS host, 'U' || (%1$d + id %% (1 + id %% 97)) AS usr,
        'Page' || (id %% 6 + %1$d %% 3) || chr(65 + %1$d %% 26) AS page,
        (id * 7919 + %1$d * 131) %% 1009 + %1$d AS amount, (id + %1$d) %% 89 AS qty
      FROM range(600) r(id)""";

  private static final List<String> STATEMENTS =
      List.of(
          "SELECT usr, count(*) FROM live GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3",
          "SELECT usr, host, count(*) FROM live GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 2",
          "SELECT usr, sum(amount) FROM live GROUP BY 1 HAVING count(*) > 20",
          "SELECT quantile_cont(amount, 0.9), sum(qty) FROM live",
          "SELECT host, arg_max(usr, amount), sum(qty) FROM live GROUP BY 1",
          "SELECT host, id, amount FROM live QUALIFY row_number() OVER (PARTITION BY host ORDER BY amount DESC) <= 2",
          "SELECT id, amount, count(*) OVER () FROM live WHERE amount > 300 ORDER BY amount, id LIMIT 3",
          "SELECT id, amount FROM live WHERE reverse(page) LIKE '%3egaP' AND amount < 900",
          "SELECT host, sum(amount * qty), count(DISTINCT amount) FROM live GROUP BY 1",
          "SELECT host, sum(amount * qty) FROM live WHERE amount > (SELECT avg(amount) FROM live) GROUP BY 1",
          "SELECT host, page, sum(amount) FILTER (WHERE qty > 9) FROM live GROUP BY ROLLUP (host, page)",
          "WITH t AS (FROM live WHERE qty > 3) SELECT host, sum(amount) FROM t GROUP BY 1 UNION ALL SELECT page, sum(amount) FROM t GROUP BY 1");

  /** What the explains must say, so that the statements test what they are meant to. */
  private static final List<String> STRATEGIES =
      List.of(
          "count the values around each quantile",
          "find the extreme of each group",
          "find the best value of each partition",
          "test the distinct values of",
          "run a subquery first",
          "by ES|QL: ",
          "top 3 groups by",
          "groups with count(*) > 20");

  private final TestCluster cluster = TestCluster.shared();
  private int version;
  private int lastVersion;

  @Test
  void everyAnswerIsThatOfOneMoment() throws SQLException {
    cluster.createIndex(
        "live",
        """
        {"settings": {"number_of_replicas": 0, "refresh_interval": -1}, "mappings": {"properties": {
          "id": {"type": "long"}, "amount": {"type": "long"}, "qty": {"type": "long"},
          "host": {"type": "keyword"}, "usr": {"type": "keyword"}, "page": {"type": "keyword"}}}}""");
    StringBuilder explains = new StringBuilder();
    try (DuckDb duckDb = new DuckDb();
        FaultProxy proxy = FaultProxy.to(cluster.url())) {
      write(duckDb);
      proxy.beforeEachRequest(() -> change(duckDb));
      FlatQL flatql = FlatQL.builder(cluster.newClient(proxy.url())).pageRows(64).build();
      // The requests for the schema would use up the changes of the first statement.
      flatql.query("SELECT * FROM live LIMIT 1");
      for (String sql : STATEMENTS) {
        int first = allowChanges(CHANGES_PER_STATEMENT);
        QueryResult result = flatql.query(sql);
        int last = allowChanges(0);
        assertThat(last).isGreaterThan(first);
        assertThat(Answers.of(result, false))
            .as("%s%n%s", sql, result.explain())
            .isIn(
                IntStream.rangeClosed(first, last)
                    .mapToObj(at -> answer(duckDb, at, sql))
                    .toList());
        explains.append(result.explain().toVerboseString());
      }
    }
    assertThat(STRATEGIES).filteredOn(strategy -> explains.indexOf(strategy) < 0).isEmpty();
  }

  /** Returns the present version. */
  private synchronized int allowChanges(int count) {
    lastVersion = version + count;
    return version;
  }

  private synchronized void change(DuckDb duckDb) {
    if (version < lastVersion) {
      version++;
      write(duckDb);
    }
  }

  private void write(DuckDb duckDb) {
    String documents = "SELECT to_json(d)::VARCHAR FROM (SELECT id::VARCHAR AS _id, * FROM (%s)) d";
    cluster.load(
        "live",
        duckDb.rows(documents.formatted(VERSION.formatted(version))).stream()
            .map(row -> row.get(0))
            .toList());
  }

  private synchronized List<String> answer(DuckDb duckDb, int at, String sql) {
    duckDb.execute("CREATE OR REPLACE VIEW live AS " + VERSION.formatted(at));
    return Answers.of(duckDb.rows(sql), false);
  }
}
