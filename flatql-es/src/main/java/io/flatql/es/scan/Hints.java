package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.schema.ResolvedTable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * What recent statements on a client learnt of their tables, such as counts. A hint only chooses
 * among ways of reading, so a stale one costs time and never changes an answer.
 */
final class Hints {
  private static final int MOST_HINTS = 2_000;
  private static final long LIFETIME_NANOS = TimeUnit.MINUTES.toNanos(1);

  private record Key(String table, String kind, int queryHash) {}

  private record Hint(JsonNode value, long learnt) {}

  private final Map<Key, Hint> hints = new ConcurrentHashMap<>();

  static Hints of(ResolvedTable table) {
    return table.shared(Hints.class, Hints::new);
  }

  Optional<JsonNode> get(ResolvedTable table, String kind, JsonNode query) {
    return Optional.ofNullable(hints.get(key(table, kind, query)))
        .filter(hint -> System.nanoTime() - hint.learnt() < LIFETIME_NANOS)
        .map(Hint::value);
  }

  void put(ResolvedTable table, String kind, JsonNode query, JsonNode value) {
    if (hints.size() >= MOST_HINTS) {
      hints.clear();
    }
    hints.put(key(table, kind, query), new Hint(value, System.nanoTime()));
  }

  private static Key key(ResolvedTable table, String kind, JsonNode query) {
    return new Key(table.target() + " " + table.indices().get(0).uuid(), kind, query.hashCode());
  }
}
