package io.flatql.resilience;

import static java.util.stream.Collectors.joining;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A program that starts many mixed statements at once, and checks what each of them gives. */
final class Crowd {
  private static final int NOTES = 10_000;
  private static final int TRACES = 1_500;

  /**
   * A statement, and what it gives alone: the sum of its first column, or the code of its failure.
   */
  private record Case(String sql, boolean isStreamed, Object expected) {}

  private static final List<Case> COMMON =
      List.of(
          new Case("SELECT id, note FROM crowd_notes WHERE id = 7", false, 7L),
          new Case("SELECT count(*) FROM crowd_notes GROUP BY shop", false, (long) NOTES),
          new Case(
              "SELECT b.id FROM crowd_notes a JOIN crowd_notes b ON b.id = a.shop WHERE a.id = 13",
              false,
              3L),
          new Case("SELECT dictGet('notes', 'shop', 19)", false, 9L),
          new Case("SELECT id, note FROM crowd_notes", true, sumBelow(NOTES)),
          new Case("SELECT id, note FROM crowd_notes WHERE id < 5000", false, sumBelow(5_000)),
          new Case(
              "SELECT i, repeat('x', 100) || i FROM range(30000) t(i) ORDER BY i * 7919 % 30011",
              true, sumBelow(30_000)),
          new Case("SELECT id, _source FROM crowd_notes WHERE id < 2000", true, sumBelow(2_000)),
          new Case(
              "SELECT id, highlight(title) FROM crowd_notes WHERE match(title, 'lamp') AND id < 50",
              false,
              sumBelow(50)),
          new Case(
              "SELECT count(*) FROM crowd_notes GROUP BY (id * 3 + shop) % 7", false, (long) NOTES),
          new Case("SELECT quantile_disc(id, 0.5) FROM crowd_notes GROUP BY shop", false, 49_945L),
          new Case(
              "SELECT a + b FROM (PIVOT (SELECT shop % 2 AS odd, id FROM crowd_notes) ON odd IN (0 AS a, 1 AS b) USING count(id))",
              false, (long) NOTES),
          new Case("SELECT length(repeat('x', 120000000))", false, "LIMIT_EXCEEDED"));

  private static final List<Case> RARE =
      List.of(
          new Case(
              "SELECT i, repeat('x', 1000) || i FROM range(30000) t(i)", false, sumBelow(30_000)),
          new Case(
              "SELECT i, repeat('x', 1000) || i FROM range(90000) t(i)", false, "MEMORY_LIMIT"),
          new Case("SELECT count(*) FROM crowd_traces GROUP BY trace", true, (long) TRACES),
          new Case(
              "SELECT count(*) FROM crowd_notes a JOIN crowd_notes b ON upper(a.note) = b.note",
              false,
              (long) NOTES),
          new Case("SELECT length(repeat('x', 5000000 + i)) FROM range(1) t(i)", true, 5_000_000L),
          new Case(
              "SELECT sum((to_json({'id': id, 'note': note}) ->> '$.id')::BIGINT)::BIGINT FROM crowd_notes",
              false,
              sumBelow(NOTES)),
          new Case(
              "SELECT json_array_length(to_json(list(i))) FROM range(100000) t(i)",
              false,
              100_000L),
          new Case(
              "SELECT len(list_filter(list_transform(range(500), x -> 'n' || x + i), s -> s <> '')) FROM range(1000) t(i)",
              true,
              500_000L),
          new Case("SELECT quantile_disc(i, 0.5) FROM range(1000001) t(i)", false, 500_000L),
          new Case("SELECT count(*) FROM crowd_traces GROUP BY upper(trace)", true, (long) TRACES),
          new Case("SELECT len(list(i)) FROM range(500000) t(i)", false, 500_000L),
          new Case("SELECT count(*) FROM range(9) t(i) WHERE i IN " + list(30_000), false, 9L),
          new Case("SELECT 1 IN " + list(250_000), false, "LIMIT_EXCEEDED"),
          new Case("SELECT " + "1,".repeat(100_000) + "1", false, "LIMIT_EXCEEDED"));

  private Crowd() {}

  static void load(TestCluster cluster) {
    load(cluster, "crowd_notes", NOTES, "note", 300);
    load(cluster, "crowd_traces", TRACES, "trace", 5_000);
  }

  /** Takes the cluster's address and the number of statements. */
  public static void main(String[] arguments) throws IOException {
    int count = Integer.parseInt(arguments[1]);
    try (ElasticsearchClient client = ChildJvm.client(arguments[0])) {
      FlatQL flatql = FlatQL.builder(client).timeout(Duration.ofMinutes(10)).build();
      flatql.registerDictionary(
          "notes", flatql.sql("SELECT id, shop FROM crowd_notes"), "id", Duration.ofHours(1));
      Phaser start = new Phaser(count);
      List<CompletableFuture<String>> outcomes =
          IntStream.range(0, count)
              .mapToObj(
                  i -> i % 3 == 0 ? RARE.get(i / 3 % RARE.size()) : COMMON.get(i % COMMON.size()))
              .map(
                  chosen ->
                      CompletableFuture.supplyAsync(
                          () -> {
                            start.arriveAndAwaitAdvance();
                            return check(flatql, chosen);
                          },
                          task -> new Thread(task).start()))
              .toList();
      outcomes.stream().map(CompletableFuture::join).forEach(System.out::println);
      System.out.println(
          "The client counts " + client.count(all -> all.index("crowd_notes")).count());
    }
  }

  private static String check(FlatQL flatql, Case chosen) {
    Object outcome;
    String detail = "";
    try {
      if (chosen.isStreamed()) {
        try (RowStream rows = flatql.stream(chosen.sql())) {
          outcome = sum(rows.rows());
        }
      } else {
        outcome = sum(flatql.query(chosen.sql()).rows().stream());
      }
    } catch (FlatQLException failure) {
      outcome = failure.code().name();
      detail = failure.getMessage();
    }
    return outcome.equals(chosen.expected())
        ? "right"
        : "WRONG: %.80s gave %s %s".formatted(chosen.sql(), outcome, detail);
  }

  private static long sum(Stream<Row> rows) {
    return rows.mapToLong(row -> row.getLong(0)).sum();
  }

  private static long sumBelow(long count) {
    return count * (count - 1) / 2;
  }

  private static String list(int count) {
    return IntStream.range(0, count).mapToObj(i -> "" + i % 10).collect(joining(",", "(", ")"));
  }

  private static void load(TestCluster cluster, String index, int count, String text, int length) {
    cluster.deleteIndex(index);
    cluster.createIndex(
        index,
        """
        {"mappings": {"properties": {"id": {"type": "long"}, "shop": {"type": "long"},
          "title": {"type": "text"}, "%s": {"type": "keyword", "index": false}}}}"""
            .formatted(text));
    cluster.load(
        index,
        IntStream.range(0, count)
            .mapToObj(
                id ->
                    Map.of(
                        "id",
                        id,
                        "shop",
                        id % 10,
                        "title",
                        "a red lamp",
                        text,
                        "0".repeat(length) + id))
            .toList());
  }
}
