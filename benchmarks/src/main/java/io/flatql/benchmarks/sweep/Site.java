package io.flatql.benchmarks.sweep;

import io.flatql.Column;
import io.flatql.FlatQL;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.benchmarks.data.DataLoader;
import io.flatql.testkit.TestCluster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The tables of a web site, each defined by a statement that both FlatQL and DuckDB can run. A
 * tenth of the events belong to a ten-thousandth of the people.
 */
record Site(int events) {
  static final int WIDE_FIELDS = 500;

  private static final int EVENTS_PER_PERSON = 10;
  private static final int EVENTS_PER_FORM = 50;
  private static final int FEWEST_FORMS = 100;
  private static final int MOST_DAYS = 200;
  private static final int FEWEST_EVENTS_PER_DAY = 25;

  private static final String EVENTS =
      """
      SELECT id, CAST(floor(%2$d * pow(spread / 1000003, 4)) AS BIGINT) AS visitor,
        'kind-' || spread %% 20 AS kind,
        'https://shop.example/' || repeat('section-' || spread %% 13 || '/', 8 + id %% 9) || 'item?id=' || spread AS url,
        'user saw ' || ['red', 'green', 'blue', 'black'][id %% 4 + 1] || ' item' || spread %% 1000 AS message,
        (spread %% 100000) / 8 AS amount,
        TIMESTAMP '2026-01-01' + to_seconds(id * (17280000 // %1$d)) AS moment,
        TIMESTAMP '2026-01-01' + to_microseconds(spread) AS exact,
        '10.' || id %% 250 || '.' || spread %% 250 || '.7' AS address,
        id %% 3 = 0 AS mobile, CAST(id %% 64 / 4 AS FLOAT) AS score,
        ['tag' || id %% 50, 'tag' || (50 + spread %% 500)] AS tags,
        [{'count': id %% 5, 'sku': 'sku' || spread %% 5000}] AS items,
        {'zone': 'zone' || id %% 7} AS labels
      FROM (SELECT i AS id, i * 611953 %% 1000003 AS spread FROM range(%1$d) AS numbers(i))""";

  private static final String PEOPLE =
      """
      SELECT i AS person, 'Person ' || i * 7919 %% 1000003 AS name, 'team' || i %% 40 AS team,
        TIMESTAMP '2026-01-01' + to_seconds(i * (17280000 // %1$d)) AS joined
      FROM range(%1$d) AS numbers(i)""";

  private static final String SPOTS =
      """
      SELECT i AS id, 'kind-' || i %% 20 AS kind,
        [10 + i * 7919 %% 1000003 / 250000, 47 + i * 611953 %% 1000003 / 250000]::DOUBLE[] AS place,
        [sin(i), cos(i), sin(i * 3), cos(i * 7)] AS embedding
      FROM range(%d) AS numbers(i)""";
  private static final String CARTS =
      """
      SELECT i AS id, {'city': 'city' || i %% 300, 'name': 'Person ' || i} AS buyer,
        [{'count': i %% 5, 'sku': 'sku' || i %% 5000}, {'count': 1, 'sku': 'bag'}] AS lines
      FROM range(%d) AS numbers(i)""";
  private static final String SPOT_FIELDS =
      """
      "id": {"type": "long"}, "kind": {"type": "keyword"}, "place": {"type": "geo_point"},
      "embedding": {"type": "dense_vector", "dims": 4}""";
  private static final String EVENT_FIELDS =
      """
      "id": {"type": "long"}, "visitor": {"type": "long"}, "kind": {"type": "keyword"},
      "url": {"type": "keyword"}, "message": {"type": "text"}, "amount": {"type": "double"},
      "moment": {"type": "date"}, "exact": {"type": "date_nanos"}, "address": {"type": "ip"},
      "mobile": {"type": "boolean"}, "score": {"type": "half_float"}, "tags": {"type": "keyword"},
      "labels": {"type": "flattened"},
      "items": {"type": "nested", "properties": {"count": {"type": "long"}, "sku": {"type": "keyword"}}}""";

  /** The statement that makes each of the tables that DuckDB has too. */
  Map<String, String> tables() {
    int people = events / EVENTS_PER_PERSON;
    return Map.of("events", EVENTS.formatted(events, people), "people", PEOPLE.formatted(people));
  }

  /** The index or pattern that holds a table. */
  String index(String table) {
    return "site" + events + "_" + table + (table.equals("days") ? "-*" : "");
  }

  int rows(String table) {
    return switch (table) {
      case "people", "spots", "carts" -> events / EVENTS_PER_PERSON;
      case "forms" -> Math.max(FEWEST_FORMS, events / EVENTS_PER_FORM);
      default -> events;
    };
  }

  /** The column that numbers a table's rows from 0. */
  static String key(String table) {
    return table.equals("people") ? "person" : "id";
  }

  /** Loads a table, unless an earlier run has. Only the events and the spots have a mapping. */
  void load(TestCluster cluster, String table) {
    String index = index(table);
    switch (table) {
      case "events" ->
          load(cluster, index, 3, EVENT_FIELDS, EVENTS.formatted(events, rows("people")));
      case "people" -> load(cluster, index, 1, "", PEOPLE.formatted(rows(table)));
      case "spots" -> load(cluster, index, 2, SPOT_FIELDS, SPOTS.formatted(rows(table)));
      case "carts" -> load(cluster, index, 1, "", CARTS.formatted(rows(table)));
      case "forms" -> load(cluster, index, 1, "", forms());
      case "days" -> loadDays(cluster);
      default -> throw new IllegalArgumentException("The site has no table " + table);
    }
  }

  private String forms() {
    String answers =
        IntStream.range(0, WIDE_FIELDS)
            .mapToObj(field -> "i * %d %% 1009 AS answer%d".formatted(field + 1, field))
            .collect(Collectors.joining(", "));
    return "SELECT i AS id, %s FROM range(%d) AS numbers(i)".formatted(answers, rows("forms"));
  }

  private void loadDays(TestCluster cluster) {
    int days = Math.min(MOST_DAYS, events / FEWEST_EVENTS_PER_DAY);
    for (int day = 0; day < days; day++) {
      String rows =
          """
          SELECT i AS id, 'kind-' || i %% 20 AS kind, i %% 977 AS amount,
            TIMESTAMP '2026-01-01' + to_days(%d) + to_seconds(i %% 86400) AS moment
          FROM range(%d, %d) AS numbers(i)"""
              .formatted(day, (long) events * day / days, events * (day + 1L) / days);
      load(cluster, index("days").replace("*", String.valueOf(day)), 1, "", rows);
    }
  }

  private static void load(
      TestCluster cluster, String index, int shards, String fields, String sql) {
    String definition =
        """
        {"settings": {"number_of_shards": %d, "number_of_replicas": 0, "requests.cache.enable": false},
         "mappings": {"properties": {%s}}}"""
            .formatted(shards, fields);
    Runnable load =
        () -> {
          cluster.createIndex(index, definition);
          try (RowStream rows = FlatQL.connect(cluster.client()).stream(sql)) {
            Iterable<Map<String, Object>> documents =
                () -> rows.rows().map(row -> document(row, rows.columns())).iterator();
            cluster.load(index, documents);
          }
        };
    new DataLoader(cluster).loadOnce(index, "statement " + sql.hashCode(), load);
  }

  private static Map<String, Object> document(Row row, List<Column> columns) {
    Map<String, Object> document = new LinkedHashMap<>();
    columns.forEach(column -> document.put(column.name(), row.get(document.size())));
    return document;
  }
}
