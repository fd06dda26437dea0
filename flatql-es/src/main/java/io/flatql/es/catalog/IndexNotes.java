package io.flatql.es.catalog;

import io.flatql.es.late.IndexFindings;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.MappingSettings;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which fields of one index hold arrays, and how large its documents are. It outlives
 * changes to the mapping. Thread-safe.
 */
public final class IndexNotes {
  public static final String WHOLE_SOURCE = "_source";

  private final Set<String> lists = ConcurrentHashMap.newKeySet();
  private final Set<String> listsFoundByReads = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> meanBytes = new ConcurrentHashMap<>();
  private final IndexFindings findings = new IndexFindings();
  private volatile @Nullable UUID sampledMapping;

  /** The full names of the fields in which a statement, and not the sample, met several values. */
  public Set<String> listsFoundByReads() {
    return listsFoundByReads;
  }

  /** The full names of the fields in which some document of the sample has several values. */
  public Set<String> lists() {
    return lists;
  }

  /** The mean size of each field in the sample. */
  public Map<String, Long> meanBytes() {
    return meanBytes;
  }

  public long bytes(MappedField field) {
    return meanBytes.getOrDefault(field.root(), 0L);
  }

  public long sourceBytes() {
    return meanBytes.getOrDefault(WHOLE_SOURCE, 0L);
  }

  public void setBytes(String field, long mean) {
    meanBytes.put(field, mean);
  }

  /** Whether a sample was taken since the mapping last changed. */
  public boolean isSampled(IndexVersion version) {
    return version.digest().equals(sampledMapping);
  }

  public void markSampled(IndexVersion version) {
    sampledMapping = version.digest();
  }

  /** What is known of the documents that are older than the mapping. */
  public IndexFindings findings() {
    return findings;
  }

  /** The settings under which the mapping describes the documents that have been seen. */
  MappingSettings correct(MappingSettings settings) {
    return settings.withLateDocuments(findings.byField());
  }
}
