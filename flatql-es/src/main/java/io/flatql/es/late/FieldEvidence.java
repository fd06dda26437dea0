package io.flatql.es.late;

import io.flatql.es.mapping.LateDocuments;
import io.flatql.es.mapping.LateDocuments.Fault;
import java.util.HashSet;
import java.util.Set;

/**
 * The result of checking one field for documents that are older than the mapping.
 *
 * @param seen the documents that were seen to have {@link Fault#MISSING} values
 * @param hasSeenAll whether there are no others
 * @param isIndexed whether some document was seen to have the field in the index
 */
record FieldEvidence(Set<Fault> faults, LateDocuments seen, boolean hasSeenAll, boolean isIndexed) {
  static final FieldEvidence NONE = new FieldEvidence(Set.of(), LateDocuments.NONE, true, false);

  FieldEvidence and(FieldEvidence other) {
    Set<Fault> all = new HashSet<>(faults);
    all.addAll(other.faults);
    return new FieldEvidence(
        all, seen.union(other.seen), hasSeenAll && other.hasSeenAll, isIndexed || other.isIndexed);
  }

  /** Whether values are missing, and may be so in more documents than were seen. */
  boolean needsBound() {
    return faults.contains(Fault.MISSING) && !hasSeenAll;
  }

  /**
   * The documents to leave to the engine.
   *
   * @param bound the sequence number from which documents should be indexed as the mapping says
   */
  LateDocuments lateDocuments(long bound) {
    LateDocuments bounded = LateDocuments.missingBelow(bound);
    // A late document past the bound refutes it: a shrink mixes the numbers of several shards.
    boolean isRefuted = !bounded.union(seen).equals(bounded);
    LateDocuments missing =
        hasSeenAll ? seen : isRefuted ? LateDocuments.with(Fault.MISSING) : bounded;
    return faults.stream()
        .map(fault -> fault == Fault.MISSING ? missing : LateDocuments.with(fault))
        .reduce(LateDocuments.NONE, LateDocuments::union);
  }
}
