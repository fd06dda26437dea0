package io.flatql.benchmarks.peers;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.FlatQL;
import io.flatql.QueryResult;
import io.flatql.Row;
import io.flatql.testkit.TestCluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;

/**
 * A way to answer workloads.
 *
 * @param runs gives the run of a workload, if this contender can answer it
 */
record Contender(String name, Function<Workload, Optional<Callable<Digest>>> runs) {
  /** Through the one-liner, with default settings. */
  static Contender flatql(ElasticsearchClient client) {
    return new Contender(
        "FlatQL",
        workload -> Optional.of(() -> digest(FlatQL.connect(client).query(workload.sql()))));
  }

  static Contender trino(Connection connection) {
    return new Contender(
        "Trino", workload -> Optional.of(() -> digest(connection, workload.trino())));
  }

  static Contender esql(TestCluster cluster) {
    return new Contender(
        "ES|QL",
        workload ->
            Optional.ofNullable(workload.esql()).map(query -> () -> digest(cluster, query)));
  }

  static Digest digest(TestCluster cluster, String esql) {
    Digest digest = new Digest();
    String body = JsonNodeFactory.instance.objectNode().put("query", esql).toString();
    cluster
        .request("POST", "/_query", body)
        .path("values")
        .forEach(row -> row.forEach(digest::add));
    return digest;
  }

  private static Digest digest(QueryResult result) {
    Digest digest = new Digest();
    int width = result.columns().size();
    for (Row row : result.rows()) {
      for (int i = 0; i < width; i++) {
        digest.add(row.get(i));
      }
    }
    return digest;
  }

  private static Digest digest(Connection connection, String sql) throws SQLException {
    Digest digest = new Digest();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int i = 1; i <= width; i++) {
          digest.add(rows.getObject(i));
        }
      }
    }
    return digest;
  }
}
