package io.flatql.es.mapping;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The documents of an index that hold one field otherwise than its mapping now says, because they
 * were written under an earlier mapping.
 *
 * @param faults how their index entries differ from their {@code _source}
 * @param below the documents with {@link Fault#MISSING} values have a lower sequence number, or one
 *     of {@code numbers}; {@link #UNBOUNDED} if they could be anywhere
 */
public record LateDocuments(Set<Fault> faults, long below, List<Long> numbers) {
  public static final long UNBOUNDED = Long.MAX_VALUE;

  /** The longest list of sequence numbers that is worth sending with each statement. */
  public static final int MOST_NUMBERS = 1_000;

  public static final LateDocuments NONE = new LateDocuments(Set.of(), 0, List.of());

  /** What {@code _meta.flatql.lateFields: true} says of every field. */
  static final LateDocuments DECLARED =
      new LateDocuments(Set.of(Fault.MISSING, Fault.IGNORED), UNBOUNDED, List.of());

  /** The trace that a change of the mapping leaves in older documents. */
  public enum Fault {
    /** The index lacks a value of {@code _source}, as when the field was mapped late. */
    MISSING,
    /** The index has a value that {@code _source} lacks, from a {@code copy_to} that is gone. */
    EXTRA,
    /**
     * A value was ignored under an {@code ignore_above} or {@code ignore_malformed} that is gone.
     */
    IGNORED,
    /** A value was coerced to a number, and the mapping would now ignore it as malformed. */
    COERCED
  }

  /** A fault that is not confined to some sequence numbers. */
  public static LateDocuments with(Fault fault) {
    return new LateDocuments(Set.of(fault), fault == Fault.MISSING ? UNBOUNDED : 0, List.of());
  }

  public static LateDocuments missingBelow(long sequenceNumber) {
    return new LateDocuments(Set.of(Fault.MISSING), sequenceNumber, List.of());
  }

  public static LateDocuments missingAt(List<Long> sequenceNumbers) {
    return new LateDocuments(Set.of(Fault.MISSING), 0, sequenceNumbers);
  }

  public boolean has(Fault fault) {
    return faults.contains(fault);
  }

  /** Covers the documents of both. */
  public LateDocuments union(LateDocuments other) {
    Set<Fault> allFaults = new HashSet<>(faults);
    allFaults.addAll(other.faults);
    long bound = Math.max(below, other.below);
    List<Long> rest =
        Stream.concat(numbers.stream(), other.numbers.stream())
            .filter(number -> number >= bound)
            .distinct()
            .sorted()
            .toList();
    return new LateDocuments(Set.copyOf(allFaults), bound, rest).listingAtMost(MOST_NUMBERS);
  }

  /** Covers the same documents, by a bound if the list of numbers is too long. */
  LateDocuments listingAtMost(int most) {
    return numbers.size() > most
        ? new LateDocuments(faults, Collections.max(numbers) + 1, List.of())
        : this;
  }

  /** What holds for the field's multi-fields and members too. */
  LateDocuments inherited() {
    return has(Fault.IGNORED) ? with(Fault.IGNORED) : NONE;
  }
}
