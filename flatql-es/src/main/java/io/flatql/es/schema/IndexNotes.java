package io.flatql.es.schema;

import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.MappedField;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the documents of one index have shown. It outlives changes to the mapping. Thread-safe. */
final class IndexNotes {
  private static final int NEVER = -1;

  private final Set<String> lists = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> meanBytes = new ConcurrentHashMap<>();
  private volatile int fieldsWhenSampled = NEVER;

  /** The full names of the fields in which some document has several values. */
  Set<String> lists() {
    return lists;
  }

  long bytes(MappedField field) {
    return meanBytes.getOrDefault(field.root(), 0L);
  }

  void setBytes(String field, long mean) {
    meanBytes.put(field, mean);
  }

  /** Whether a sample was taken since the last field was added. */
  boolean isSampled(ConcreteIndex index) {
    return fieldsWhenSampled == index.mapping().definitions().size();
  }

  void markSampled(ConcreteIndex index) {
    fieldsWhenSampled = index.mapping().definitions().size();
  }
}
