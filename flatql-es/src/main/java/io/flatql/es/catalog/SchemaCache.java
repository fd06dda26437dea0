package io.flatql.es.catalog;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Caches the schemas of one client's tables, and the notes on their indices. The entries used least
 * recently go first. Thread-safe.
 */
public final class SchemaCache {
  private static final int MOST_TABLES = 256;
  private static final int MOST_INDICES = 20_000;

  private final Map<String, TableSchema> schemas = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<String, IndexNotes> notes = new LinkedHashMap<>(16, 0.75f, true);

  public synchronized @Nullable TableSchema get(String name) {
    return schemas.get(name);
  }

  synchronized void put(String name, TableSchema schema) {
    schemas.put(name, schema);
    trim(schemas, MOST_TABLES);
  }

  synchronized void remove(String name) {
    schemas.remove(name);
  }

  synchronized IndexNotes notes(String uuid) {
    IndexNotes found = notes.computeIfAbsent(uuid, key -> new IndexNotes());
    trim(notes, MOST_INDICES);
    return found;
  }

  private static void trim(Map<String, ?> entries, int most) {
    if (entries.size() > most) {
      entries.remove(entries.keySet().iterator().next());
    }
  }
}
