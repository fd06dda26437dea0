package io.flatql.benchmarks.dashboards;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.Explain;
import io.flatql.FlatQL;
import io.flatql.QueryResult;
import io.flatql.Row;
import io.flatql.benchmarks.measure.Literals;
import io.flatql.testkit.TestCluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a question to FlatQL and to ES|QL, with new literals each time, and compares the answers.
 */
final class Race {
  /** The times of one run in ms, and how its answers differ, if they do. */
  record Lap(double flatql, double esql, Explain explain, Optional<String> difference) {}

  private record Timed<T>(T value, double millis) {
    static <T> Timed<T> of(Supplier<T> job) {
      long start = System.nanoTime();
      T value = job.get();
      return new Timed<>(value, (System.nanoTime() - start) / 1e6);
    }
  }

  private final TestCluster cluster;
  private final StatementPair question;
  private int run;

  Race(TestCluster cluster, StatementPair question) {
    this.cluster = cluster;
    this.question = question;
  }

  String name() {
    return question.name();
  }

  Lap next() {
    run++;
    // The comment makes the text new even where the question has no literal.
    String sql = Literals.fill(question.sql(), run) + " -- " + run;
    String body =
        JsonNodeFactory.instance
            .objectNode()
            .put("query", Literals.fill(question.esql(), run))
            .toString();
    Supplier<JsonNode> esql = () -> cluster.request("POST", "/_query", body);
    // The two take turns to go first, as the second finds the data in the processor's cache.
    Timed<JsonNode> early = run % 2 == 0 ? Timed.of(esql) : null;
    Timed<QueryResult> ours = Timed.of(() -> FlatQL.connect(cluster.client()).query(sql));
    Timed<JsonNode> theirs = early == null ? Timed.of(esql) : early;
    List<List<@Nullable Object>> rows = ours.value().rows().stream().map(Row::values).toList();
    return new Lap(
        ours.millis(),
        theirs.millis(),
        ours.value().explain(),
        question.agreement().difference(rows, rows(theirs.value())));
  }

  private static List<List<@Nullable Object>> rows(JsonNode reply) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (JsonNode values : reply.path("values")) {
      List<@Nullable Object> row = new ArrayList<>();
      for (JsonNode column : reply.path("columns")) {
        row.add(cell(values.get(row.size()), column.path("type").asText()));
      }
      rows.add(row);
    }
    return rows;
  }

  private static @Nullable Object cell(JsonNode value, String type) {
    if (value.isNull()) {
      return null;
    }
    if (value.isNumber()) {
      return value.numberValue();
    }
    return type.equals("date") ? Instant.parse(value.asText()) : value.asText();
  }
}
