package io.flatql.benchmarks.memory;

import io.flatql.testkit.TestCluster;
import java.util.stream.LongStream;

/**
 * Rows of about 250 bytes whose every cell follows from their id, so that any row of a result can
 * be checked alone.
 *
 * @param indexed whether the rows are read from an index, or made by the engine
 */
record WideTable(int rows, boolean indexed) {
  static final int BUCKETS = 1000;

  private static final int STRIDE = 7919;
  private static final int DIGITS = 10;
  private static final int REPEATS = 20;
  private static final String NAME_PREFIX = "name-";
  private static final String DEFINITION =
      """
      {"settings": {"number_of_replicas": 0}, "mappings": {"properties": {
        "id": {"type": "long"}, "partner": {"type": "long"}, "bucket": {"type": "long"},
        "name": {"type": "keyword"}, "note": {"type": "text", "index": false}}}}""";

  record Document(long id, long partner, long bucket, String name, String note) {}

  WideTable {
    if (rows % STRIDE == 0) {
      throw new IllegalArgumentException("The rows must not be a multiple of " + STRIDE);
    }
  }

  /** Each id is the partner of exactly one row. */
  long partner(long id) {
    return id * STRIDE % rows;
  }

  static long idOfName(String name) {
    return Long.parseLong(name.substring(NAME_PREFIX.length()));
  }

  static String note(long id) {
    String digits = Long.toString(id);
    return ("0".repeat(DIGITS - digits.length()) + digits).repeat(REPEATS);
  }

  /** The table as it stands in {@code FROM}. */
  String sql() {
    return indexed
        ? index()
        : """
          (SELECT id, id * %d %% %d AS partner, id %% %d AS bucket, '%s' || id AS name,
                  repeat(lpad(id::VARCHAR, %d, '0'), %d) AS note FROM range(%d) ids(id))"""
            .formatted(STRIDE, rows, BUCKETS, NAME_PREFIX, DIGITS, REPEATS, rows);
  }

  /** Fills the index, unless an earlier run has. */
  void load(TestCluster cluster) {
    String count = "/" + index() + "/_count?ignore_unavailable=true";
    if (cluster.request("GET", count).path("count").asLong() != rows) {
      Iterable<Document> documents =
          () -> LongStream.range(0, rows).mapToObj(this::document).iterator();
      cluster.createIndex(index(), DEFINITION);
      cluster.load(index(), documents);
    }
  }

  private Document document(long id) {
    return new Document(id, partner(id), id % BUCKETS, NAME_PREFIX + id, note(id));
  }

  private String index() {
    return "wide_" + rows;
  }
}
