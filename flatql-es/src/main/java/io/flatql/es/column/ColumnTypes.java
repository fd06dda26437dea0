package io.flatql.es.column;

import io.flatql.es.catalog.TableSchema;
import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The SQL types of a table's columns, given what is known of its lists at one moment. */
public final class ColumnTypes {
  private final TableSchema schema;
  private final Set<String> lists = new HashSet<>();
  private final Set<String> scalars = new HashSet<>();

  /**
   * Takes a snapshot of the lists.
   *
   * @param required the columns that the statement uses as lists
   */
  public ColumnTypes(TableSchema schema, ColumnDeclarations declarations, Set<String> required) {
    this.schema = schema;
    schema.indices().forEach(index -> lists.addAll(schema.notes(index).lists()));
    schema.mappings().forEach(mapping -> addFields(mapping.declaredLists(), lists));
    addFields(declarations.listsOf(schema), lists);
    addFields(required, lists);
    addFields(declarations.scalarsOf(schema), scalars);
  }

  /**
   * The name under which a field is noted if one object has several values in it. Under its own
   * name it is noted if one document has, which an array of objects is enough for.
   */
  public static String asMember(String field) {
    return field + "[]";
  }

  /** The type of a column that has these fields. */
  public SqlType of(List<MappedField> fields) {
    return of(fields, field -> lists.contains(field.name()) || isInNested(field), false);
  }

  /** Whether no index has a leaf or a nested field of that name. */
  public boolean isPlainObject(String column) {
    List<MappedField> fields = schema.fields(column);
    return !fields.isEmpty() && fields.stream().allMatch(field -> is(field, FieldType.OBJECT));
  }

  public boolean isDeclaredScalar(MappedField field) {
    return scalars.contains(field.name());
  }

  /** Whether a column of these fields may be a list of their values. */
  public boolean canBeList(List<MappedField> fields) {
    return fields.stream()
            .anyMatch(
                field ->
                    field.type().canBeList()
                        && !(is(field, FieldType.OBJECT) && field.members().isEmpty()))
        && fields.stream().noneMatch(this::isDeclaredScalar);
  }

  /**
   * The type of a column or a member, from the ways in which the indices map it.
   *
   * @param isRepeated whether it is a member of an object of which a document has several
   */
  private SqlType of(
      List<MappedField> variants, Predicate<MappedField> isList, boolean isRepeated) {
    if (variants.stream()
        .allMatch(field -> is(field, FieldType.NESTED) || is(field, FieldType.OBJECT))) {
      boolean isArray =
          variants.stream().anyMatch(field -> is(field, FieldType.NESTED))
              || (variants.stream().anyMatch(isList) && canBeList(variants));
      StructType object =
          struct(
              variants,
              isRepeated
                  || variants.stream().anyMatch(isList.or(field -> is(field, FieldType.NESTED))));
      return object.fields().isEmpty() ? ScalarType.JSON : isArray ? new ListType(object) : object;
    }
    List<MappedField> leaves =
        variants.stream().filter(field -> !is(field, FieldType.OBJECT)).toList();
    SqlType type = scalarType(leaves);
    return leaves.stream().anyMatch(isList) && canBeList(leaves) ? new ListType(type) : type;
  }

  /** A downsampled metric is a number that cannot be read, and never text. */
  private static SqlType scalarType(List<MappedField> fields) {
    boolean isMetric =
        fields.stream()
            .anyMatch(
                field ->
                    field.type().sqlType().isNumeric()
                        || field.definition().has("time_series_metric"));
    return fields.stream()
        .filter(field -> !(isMetric && field.isMetricSummary()))
        .map(field -> field.type().sqlType())
        .reduce(ColumnTypes::widen)
        .orElse(ScalarType.DOUBLE);
  }

  private StructType struct(List<MappedField> objects, boolean isRepeated) {
    boolean isFlat = objects.stream().anyMatch(object -> is(object, FieldType.NESTED));
    Map<String, List<MappedField>> members = new TreeMap<>(CodePoints.ORDER);
    Set<String> unreadable = new HashSet<>();
    for (MappedField object : objects) {
      (isFlat ? leaves(object) : object.members())
          .forEach(
              (name, member) -> {
                members.computeIfAbsent(name, key -> new ArrayList<>()).add(member);
                // Only _source says which object a value belongs to, and NULL would be untrue.
                if (object.origin().isInSource() && !member.origin().isInSource()) {
                  unreadable.add(name);
                }
              });
    }
    members.keySet().removeAll(unreadable);
    // Of an object that repeats, a leaf may be a list in the document and a scalar in each object.
    Predicate<MappedField> isList =
        member ->
            lists.contains(asMember(member.name()))
                || (lists.contains(member.name()) && !(isRepeated && isColumn(member)));
    return new StructType(
        Items.map(
            members.entrySet(),
            member ->
                new StructType.Field(member.getKey(), of(member.getValue(), isList, isRepeated))));
  }

  /** The members of an object as a nested field has them: inner objects by their dotted leaves. */
  private static Map<String, MappedField> leaves(MappedField object) {
    Map<String, MappedField> leaves = new HashMap<>();
    object
        .members()
        .forEach(
            (name, member) -> {
              if (is(member, FieldType.OBJECT)) {
                leaves(member).forEach((path, leaf) -> leaves.put(name + "." + path, leaf));
              } else {
                leaves.put(name, member);
              }
            });
    return leaves;
  }

  private boolean isColumn(MappedField field) {
    return !schema.resolve(field.name()).isEmpty();
  }

  private boolean isInNested(MappedField field) {
    return field.name().contains(".")
        && schema.mappings().stream().anyMatch(mapping -> mapping.isInNested(field.name()));
  }

  private static boolean is(MappedField field, FieldType type) {
    return field.type() == type;
  }

  private static SqlType widen(SqlType left, SqlType right) {
    if (left.equals(right)) {
      return left;
    }
    if (left.isTimestamp() && right.isTimestamp()) {
      return ScalarType.TIMESTAMP_NS;
    }
    if (!left.isNumeric() || !right.isNumeric()) {
      return ScalarType.VARCHAR;
    }
    if (left.isFloating() || right.isFloating()) {
      return ScalarType.DOUBLE;
    }
    return left.isInteger() && right.isInteger()
        ? ScalarType.BIGINT
        : FieldType.UNSIGNED_LONG.sqlType();
  }

  /** Adds the fields behind columns. A name that is no column may be that of a nested member. */
  private void addFields(Set<String> columns, Set<String> fields) {
    for (String name : columns) {
      fields.add(name);
      for (String column : schema.resolve(name)) {
        schema.fields(column).forEach(field -> fields.add(field.name()));
      }
    }
  }
}
