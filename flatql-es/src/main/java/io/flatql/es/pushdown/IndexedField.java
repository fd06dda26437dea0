package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.LateDocuments;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The field, or the multi-field of it, whose index entries or doc values stand for a column's
 * cells, and the documents in which they do not. This is the one place that decides it.
 *
 * @param field the field to name in requests
 * @param ignored matches documents with a value over {@code ignore_above}
 * @param predating matches documents written before the multi-field was mapped
 * @param standIns matches documents that may hold the {@code null_value} in place of a null
 * @param late matches documents that may have been written under an earlier mapping of the column
 */
public record IndexedField(
    MappedField field, JsonNode ignored, JsonNode predating, JsonNode standIns, JsonNode late) {

  /**
   * The doc values that hold exactly the field's cells, in every document that {@link #guard} does
   * not match. They are fit for reading and grouping; for sorting, see {@link #sortsLikeSql}.
   */
  public static Optional<IndexedField> docValues(MappedField field) {
    if (field.late().has(LateDocuments.Fault.EXTRA)) {
      return Optional.empty();
    }
    return best(
        field,
        candidate ->
            candidate.hasDocValues() && !candidate.hasNormalizer() && isScalar(candidate.type()));
  }

  /** As {@link #docValues}, with the fields that an aggregation can read but a hit cannot. */
  public static Optional<IndexedField> aggregatable(MappedField field) {
    if (field.type() == FieldType.INDEX) {
      return Optional.of(new IndexedField(field, Dsl.NONE, Dsl.NONE, Dsl.NONE, Dsl.NONE));
    }
    if (field.type() != FieldType.FLATTENED_KEY || !field.hasDocValues() || !isSearchable(field)) {
      return docValues(field);
    }
    // A flattened field keeps no record of the values that it left out.
    JsonNode ignored =
        field.ignoreAbove() == MappedField.NO_LIMIT ? Dsl.NONE : Dsl.not(Dsl.exists(field.name()));
    return Optional.of(new IndexedField(field, ignored, Dsl.NONE, standIn(field), lateIn(field)));
  }

  /** The field to search for the cells' values. It may have a normalizer. */
  static Optional<IndexedField> searchable(MappedField field) {
    return best(
        field,
        candidate ->
            isSearchable(candidate)
                && switch (candidate.type()) {
                  case FLATTENED_KEY, JOIN_NAME, JOIN_PARENT, ID, ROUTING -> true;
                  default -> isScalar(candidate.type());
                });
  }

  /** Whether queries on the field find its documents. */
  static boolean isSearchable(MappedField field) {
    // A flattened field cannot be searched by its doc values alone.
    boolean scans = field.hasDocValues() && field.type() != FieldType.FLATTENED_KEY;
    return (field.isIndexed() || scans) && !field.name().contains("*");
  }

  /** Matches the documents that may hold the field as an earlier mapping said. */
  public static JsonNode lateIn(MappedField field) {
    LateDocuments late = field.late();
    if (late.faults().isEmpty()) {
      return Dsl.NONE;
    }
    JsonNode exists = Dsl.exists(field.entryName());
    JsonNode older =
        late.below() == LateDocuments.UNBOUNDED
            ? Dsl.ALL
            : Dsl.or(
                late.below() == 0 ? Dsl.NONE : Dsl.sequenceNumbers(0, late.below()),
                Dsl.sequenceNumbers(late.numbers()));
    return Dsl.or(
        field.type() == FieldType.NESTED ? older : Dsl.and(older, Dsl.not(exists)),
        late.has(LateDocuments.Fault.EXTRA) ? exists : Dsl.NONE);
  }

  /** Matches the documents whose entries may differ from their cells; {@link Dsl#NONE} if none. */
  public JsonNode guard() {
    return Dsl.or(ignored, predating, standIns, late);
  }

  /** Whether the cluster orders the values as SQL orders those of the field's own type. */
  public boolean sortsLikeSql() {
    // A missing double sorts as infinity, which a runtime field can hold and NaN exceeds.
    return field.type() != FieldType.VERSION
        && !(field.type() == FieldType.DOUBLE && field.origin() == ValueOrigin.RUNTIME);
  }

  private static Optional<IndexedField> best(MappedField parent, Predicate<MappedField> isUsable) {
    List<MappedField> candidates = new ArrayList<>(List.of(parent));
    // Only the parent's own entries can reveal documents that are older than a multi-field.
    if (isString(parent.type()) && isSearchable(parent)) {
      parent.subFields().stream()
          .filter(subField -> isString(subField.type()))
          .sorted(Comparator.comparingInt(MappedField::ignoreAbove).reversed())
          .forEach(candidates::add);
    }
    return candidates.stream()
        .filter(candidate -> !candidate.name().contains("*") && isUsable.test(candidate))
        .filter(candidate -> candidate.equals(parent) || isSearchable(candidate))
        .filter(
            candidate ->
                !candidate.definition().has("script") || candidate.origin() == ValueOrigin.RUNTIME)
        .min(Comparator.comparing(MappedField::hasNormalizer))
        .map(candidate -> of(parent, candidate));
  }

  private static IndexedField of(MappedField parent, MappedField field) {
    JsonNode ignored = ignoredIn(field);
    JsonNode predating = Dsl.NONE;
    if (!field.equals(parent)) {
      JsonNode written = Dsl.or(Dsl.exists(parent.name()), ignoredIn(parent));
      predating = Dsl.and(written, Dsl.not(Dsl.exists(field.name())));
    }
    return new IndexedField(
        field, ignored, predating, Dsl.or(standIn(field), standIn(parent)), lateIn(parent));
  }

  private static JsonNode standIn(MappedField field) {
    JsonNode nullValue = field.nullValue();
    return nullValue == null ? Dsl.NONE : Dsl.term(field.name(), nullValue);
  }

  private static JsonNode ignoredIn(MappedField field) {
    return field.ignoreAbove() == MappedField.NO_LIMIT ? Dsl.NONE : Dsl.ignored(field.root());
  }

  private static boolean isString(FieldType type) {
    return type == FieldType.TEXT || type == FieldType.KEYWORD || type == FieldType.WILDCARD;
  }

  private static boolean isScalar(FieldType type) {
    return type == FieldType.CONSTANT_KEYWORD
        || (type.canBeList()
            && !type.isOpaque()
            && type != FieldType.TEXT
            && type != FieldType.FLATTENED_KEY);
  }
}
