package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.LateDocuments.Fault;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * One field whose {@code _source} is compared with its index entries: a column's own field, or a
 * member of a nested one. Indices that map the field alike have equal probes.
 *
 * @param owner the field that the findings are kept under: itself, or the outermost nested field
 * @param sourcePaths where {@code _source} has its values: under its own name, and in the fields
 *     that are copied to it. Empty if {@code _source} cannot be compared
 * @param indexed matches the documents in which Elasticsearch knew the field when they were written
 * @param marks the names that {@code _ignored} would not list if the mapping had always been so
 */
record CheckedField(
    MappedField owner,
    MappedField field,
    List<String> sourcePaths,
    JsonNode indexed,
    List<String> marks) {

  /**
   * The probes of a column. Queries on nested fields are expensive, so a cluster may refuse them.
   */
  static List<CheckedField> of(String column, IndexMapping mapping, boolean canQueryNested) {
    MappedField field = mapping.field(column);
    return field == null || mapping.deniesLateDocuments() || mapping.refusesArrays(field)
        ? List.of()
        : ofOwner(field, mapping, canQueryNested).toList();
  }

  /** The name of its findings. */
  String key() {
    return owner.entryName();
  }

  /** Matches the documents that lack the field in the index and are not yet known to be late. */
  JsonNode lacking() {
    return sourcePaths.isEmpty()
        ? Dsl.NONE
        : Dsl.and(Dsl.not(indexed), Dsl.not(IndexedField.lateIn(owner)));
  }

  /** Whether a runtime field can read its values. It reads no objects. */
  boolean isScalar() {
    return field.type().canBeList();
  }

  /** Whether every value in the index should be in {@code _source} too, under the same name. */
  boolean canShowExtraValues() {
    return field.equals(owner)
        && isScalar()
        && field.origin() == ValueOrigin.SOURCE
        && !sourcePaths.isEmpty()
        && field.nullValue() == null
        && !field.late().has(Fault.EXTRA);
  }

  /**
   * Whether its cells are NULL for the very strings and fractions that it may once have coerced.
   */
  boolean canShowCoercion() {
    return canShowExtraValues()
        && field.type().sqlType().isNumeric()
        && field.hasDocValues()
        && field.ignoresMalformed()
        && !field.coerces();
  }

  /**
   * Whether one document with the field in the index shows that later ones were indexed too. That
   * fails where a change affects only some values: those copied in, or those of some length.
   */
  boolean isLateOnlyUntilIndexed() {
    return field.origin() != ValueOrigin.GATHERED && field.type() != FieldType.FLATTENED_KEY;
  }

  /** The values that a {@code _source} has for the field. */
  Stream<JsonNode> valuesIn(JsonNode source) {
    return sourcePaths.stream().flatMap(path -> values(path + ".", "", source));
  }

  /** Both paths end in a dot, unless empty. A key of {@code _source} may hold dots itself. */
  private Stream<JsonNode> values(String wanted, String path, JsonNode json) {
    if (json.isArray()) {
      return StreamSupport.stream(json.spliterator(), false)
          .flatMap(element -> values(wanted, path, element));
    }
    boolean isWithin = path.startsWith(wanted);
    if (!json.isObject()) {
      boolean isEmptyNumber = field.type().sqlType().isNumeric() && json.asText().isEmpty();
      boolean isOwn = isScalar() ? path.equals(wanted) : isWithin;
      return isOwn && !json.isNull() && !isEmptyNumber ? Stream.of(json) : Stream.empty();
    }
    if (isWithin && field.type() == FieldType.NESTED) {
      return Stream.of(json);
    }
    return json.properties().stream()
        .filter(member -> isWithin || wanted.startsWith(path))
        .flatMap(member -> values(wanted, path + member.getKey() + ".", member.getValue()));
  }

  private static Stream<CheckedField> ofOwner(
      MappedField field, IndexMapping mapping, boolean canQueryNested) {
    if (field.type() == FieldType.NESTED) {
      return canQueryNested
          ? ofNested(field, field, mapping, UnaryOperator.identity())
          : Stream.empty();
    }
    return field.members().isEmpty()
        ? ofLeaf(field, field, mapping, UnaryOperator.identity())
        : field.members().values().stream()
            .flatMap(member -> ofOwner(member, mapping, canQueryNested));
  }

  private static Stream<CheckedField> ofNested(
      MappedField owner, MappedField field, IndexMapping mapping, UnaryOperator<JsonNode> within) {
    if (field.members().isEmpty()) {
      return ofLeaf(owner, field, mapping, within);
    }
    boolean isNested = field.type() == FieldType.NESTED;
    UnaryOperator<JsonNode> inner = isNested ? query -> Dsl.nested(field.name(), query) : within;
    Stream<CheckedField> members =
        field.members().values().stream()
            .flatMap(member -> ofNested(owner, member, mapping, inner));
    CheckedField objects =
        new CheckedField(
            owner, field, sourcePaths(field, mapping), inner.apply(Dsl.ALL), List.of());
    return isNested ? Stream.concat(Stream.of(objects), members) : members;
  }

  private static Stream<CheckedField> ofLeaf(
      MappedField owner, MappedField field, IndexMapping mapping, UnaryOperator<JsonNode> within) {
    if (!hasEntries(field)) {
      return Stream.empty();
    }
    // A field that was over the index's limit of fields is marked just as a malformed value is.
    boolean isMarkExplained =
        !mapping.settings().dropsFields() || field.ignoreAbove() != MappedField.NO_LIMIT;
    JsonNode indexed =
        Dsl.or(
            within.apply(Dsl.exists(field.entryName())),
            isMarkExplained ? Dsl.ignored(field.entryName()) : Dsl.NONE);
    List<String> marks =
        Stream.concat(Stream.of(field), field.subFields().stream())
            .filter(
                each ->
                    each.canIgnoreLongValues()
                        ? each.ignoreAbove() == MappedField.NO_LIMIT
                        : !each.ignoresMalformed())
            .map(MappedField::root)
            .toList();
    return Stream.of(new CheckedField(owner, field, sourcePaths(field, mapping), indexed, marks));
  }

  /** Whether the cluster makes index entries of the field from what documents hold. */
  private static boolean hasEntries(MappedField field) {
    return !field.type().isOpaque()
        && field.type() != FieldType.CONSTANT_KEYWORD
        && !field.type().isMetadata()
        && field.origin() != ValueOrigin.RUNTIME
        && (field.isIndexed() || field.hasDocValues())
        && !field.definition().has("script")
        && !field.name().contains("*");
  }

  private static List<String> sourcePaths(MappedField field, IndexMapping mapping) {
    if (field.origin() == ValueOrigin.GATHERED) {
      return Items.concat(List.of(field.entryName()), mapping.copiedTo(field));
    }
    return field.origin().isInSource() ? List.of(field.entryName()) : List.of();
  }
}
