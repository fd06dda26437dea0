package io.flatql.benchmarks.peers;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.FlatQL;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.benchmarks.measure.Literals;
import io.flatql.testkit.TestCluster;
import java.sql.Connection;
import java.util.Optional;
import java.util.function.Function;

/**
 * A way to answer workloads.
 *
 * @param runs gives the run of a workload, if this contender can answer it
 */
record Contender(String name, Function<Workload, Optional<Job>> runs) {
  static final String FLATQL = "FlatQL";

  /** Through the one-liner, with default settings. */
  static Contender flatql(ElasticsearchClient client) {
    return new Contender(
        FLATQL,
        workload ->
            Optional.of(
                run -> Digest.of(FlatQL.connect(client).query(statement(workload.sql(), run)))));
  }

  static Contender trino(Connection connection) {
    return new Contender(
        "Trino",
        workload -> Optional.of(run -> Digest.of(connection, statement(workload.trino(), run))));
  }

  static Contender esql(TestCluster cluster) {
    return new Contender(
        "ES|QL",
        workload ->
            Optional.ofNullable(workload.esql())
                .map(query -> run -> digest(cluster, Literals.fill(query, run))));
  }

  /** The comment makes the text new even where the workload has no literal. */
  private static String statement(String template, int run) {
    return "/* " + run + " */ " + Literals.fill(template, run);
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
