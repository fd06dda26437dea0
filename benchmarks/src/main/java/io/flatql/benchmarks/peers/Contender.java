package io.flatql.benchmarks.peers;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.FlatQL;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.testkit.TestCluster;
import java.sql.Connection;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;

/**
 * A way to answer workloads.
 *
 * @param runs gives the run of a workload, if this contender can answer it
 */
record Contender(String name, Function<Workload, Optional<Callable<Digest>>> runs) {
  static final String FLATQL = "FlatQL";

  /** Through the one-liner, with default settings. */
  static Contender flatql(ElasticsearchClient client) {
    return new Contender(
        FLATQL,
        workload -> Optional.of(() -> Digest.of(FlatQL.connect(client).query(workload.sql()))));
  }

  static Contender trino(Connection connection) {
    return new Contender(
        "Trino", workload -> Optional.of(() -> Digest.of(connection, workload.trino())));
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
}
