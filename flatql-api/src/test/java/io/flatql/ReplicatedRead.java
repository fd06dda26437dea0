package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A read by ES|QL is of one moment, though a writer is at work and the copies refresh apart. */
public final class ReplicatedRead {
  private static final String INDEX = "ledger_replicated";
  private static final int ROWS = 6_000;
  private static final int READS = 6;
  private static final int WRITES_WITHIN_A_READ = 4;
  private static final int STRIDE = 1_237;

  private final TestCluster cluster;
  private final List<String> nodes = new ArrayList<>();
  private final Lock turn = new ReentrantLock(true);
  private int written;

  private ReplicatedRead(TestCluster cluster) {
    this.cluster = cluster;
    cluster
        .request("GET", "/_nodes/_all/none")
        .path("nodes")
        .fieldNames()
        .forEachRemaining(nodes::add);
  }

  /** Each read must see every document once, and a shard's writes up to some moment. */
  public static void check(TestCluster cluster, ElasticsearchClient reader) {
    cluster.createIndex(
        INDEX,
        "{\"settings\": {\"number_of_shards\": 2, \"number_of_replicas\": 1, \"refresh_interval\": -1}}");
    cluster.load(INDEX, BulkReadTest.documents(ROWS, id -> document(id, 0)));
    cluster.request("GET", "/_cluster/health/" + INDEX + "?wait_for_status=green&timeout=2m");
    FlatQL flatql = FlatQL.builder(reader).batchRows(100).pageRows(200).build();
    cluster.request("POST", "/" + INDEX + "/_refresh");
    Explain idle = read(flatql, () -> {});
    assertThat(idle.fetch(INDEX).notPushed()).isEmpty();
    assertThat(BulkReadTest.hitPages(idle)).isZero();

    AtomicBoolean done = new AtomicBoolean();
    ReplicatedRead index = new ReplicatedRead(cluster);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                index.write(1);
              }
            });
    List<Explain> reads;
    try {
      reads =
          IntStream.range(0, READS)
              .mapToObj(i -> read(flatql, () -> index.write(WRITES_WITHIN_A_READ)))
              .toList();
    } finally {
      done.set(true);
      writer.join();
    }

    assertThat(reads).anyMatch(explain -> BulkReadTest.esqlPages(explain) > 0);
    assertThat(reads).anyMatch(explain -> explain.toString().contains("changed during the read"));
    cluster.deleteIndex(INDEX);
  }

  /** Numbers the writes to each routing value, and so to each shard, from 1. */
  private void write(int count) {
    turn.lock();
    try {
      for (int end = Math.min(ROWS, written + count); written < end; written++) {
        int id = written * STRIDE % ROWS;
        String path = "/%s/_doc/%d?routing=%d".formatted(INDEX, id, id % 2);
        cluster.request("PUT", path, "{\"id\": %d, \"stamp\": %d}".formatted(id, written / 2 + 1));
        // Getting a document refreshes only the copy that serves it.
        String node = nodes.get(written % 3 % 2);
        cluster.request(
            "GET", path + "&realtime=false&refresh=true&preference=_only_nodes:" + node);
      }
    } finally {
      turn.unlock();
    }
  }

  private static Explain read(FlatQL flatql, Runnable afterFirstRow) {
    List<Row> rows = new ArrayList<>();
    try (RowStream stream = flatql.stream("SELECT id, stamp FROM " + INDEX)) {
      for (Row row : stream) {
        rows.add(row);
        if (rows.size() == 1) {
          afterFirstRow.run();
        }
      }
      assertOneMoment(rows);
      return stream.explain();
    }
  }

  private static void assertOneMoment(List<Row> rows) {
    assertThat(rows.stream().map(row -> row.getInt("id")).sorted())
        .isEqualTo(IntStream.range(0, ROWS).boxed().toList());
    for (int routing : List.of(0, 1)) {
      List<Long> stamps =
          rows.stream()
              .filter(row -> row.getInt("id") % 2 == routing)
              .map(row -> row.getLong("stamp"))
              .filter(stamp -> stamp > 0)
              .sorted()
              .toList();
      assertThat(stamps).isEqualTo(LongStream.rangeClosed(1, stamps.size()).boxed().toList());
    }
  }

  private static Map<String, Object> document(int id, int stamp) {
    return Map.of("_id", "" + id, "_routing", "" + id % 2, "id", id, "stamp", stamp);
  }
}
