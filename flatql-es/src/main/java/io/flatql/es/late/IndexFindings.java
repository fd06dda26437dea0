package io.flatql.es.late;

import io.flatql.es.mapping.LateDocuments;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers which fields of one index have been checked for late documents, and the results. It
 * outlives changes to the mapping. Thread-safe.
 */
public final class IndexFindings {
  /** How far a column has been checked under the current mapping. */
  enum Progress {
    UNCHECKED,
    /** Checked, but an older document may still be waiting for a refresh. */
    PROVISIONAL,
    CHECKED
  }

  /** The table is part of the key because it may be a filtered alias, which hides documents. */
  private record Column(String table, String name) {}

  private record Check(UUID mapping, Progress progress) {}

  private final Map<Column, Check> checks = new ConcurrentHashMap<>();
  private final Map<String, LateDocuments> byField = new ConcurrentHashMap<>();

  /** The late documents of each field that has some. */
  public Map<String, LateDocuments> byField() {
    return Map.copyOf(byField);
  }

  void add(String field, LateDocuments found) {
    byField.merge(field, found, LateDocuments::union);
  }

  Progress progress(String table, String column, UUID mapping) {
    Check check = checks.get(new Column(table, column));
    return check != null && check.mapping.equals(mapping) ? check.progress : Progress.UNCHECKED;
  }

  void setProgress(String table, String column, UUID mapping, Progress progress) {
    checks.put(new Column(table, column), new Check(mapping, progress));
  }
}
