package io.flatql.es.schema;

import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The SQL types of a table's columns, given what is known of its lists at one moment. */
final class ColumnTypes {
  private final TableSchema schema;
  private final Set<String> lists = new HashSet<>();
  private final Set<String> scalars = new HashSet<>();

  /**
   * Takes a snapshot of the lists.
   *
   * @param required the columns that the statement uses as lists
   */
  ColumnTypes(TableSchema schema, ColumnDeclarations declarations, Set<String> required) {
    this.schema = schema;
    schema.indices().forEach(index -> lists.addAll(schema.notes(index).lists()));
    schema.mappings().forEach(mapping -> addFields(mapping.declaredLists(), lists));
    addFields(declarations.listsOf(schema), lists);
    addFields(required, lists);
    addFields(declarations.scalarsOf(schema), scalars);
  }

  SqlType of(String column) {
    return of(schema.fields(column));
  }

  boolean isDeclaredScalar(MappedField field) {
    return scalars.contains(field.name());
  }

  /** Whether a column of these fields may be a list of their values. */
  boolean canBeList(List<MappedField> fields) {
    return fields.stream().anyMatch(field -> field.type().canBeList())
        && fields.stream().noneMatch(this::isDeclaredScalar);
  }

  private SqlType of(List<MappedField> fields) {
    if (fields.stream().allMatch(field -> field.type() == FieldType.NESTED)) {
      return new ListType(struct(fields));
    }
    SqlType type =
        fields.stream()
            .map(field -> field.type().sqlType())
            .reduce(ColumnTypes::widen)
            .orElseThrow();
    boolean isList = fields.stream().anyMatch(field -> lists.contains(field.name()));
    return isList && canBeList(fields) ? new ListType(type) : type;
  }

  private StructType struct(List<MappedField> nestedFields) {
    Map<String, List<MappedField>> members = new TreeMap<>(CodePoints.ORDER);
    for (MappedField nested : nestedFields) {
      nested
          .members()
          .forEach(
              (name, field) -> members.computeIfAbsent(name, key -> new ArrayList<>()).add(field));
    }
    // Only _source says which object a value belongs to, and NULL would be untrue.
    nestedFields.stream()
        .filter(nested -> nested.origin().isInSource())
        .flatMap(nested -> nested.members().entrySet().stream())
        .filter(member -> !member.getValue().origin().isInSource())
        .forEach(member -> members.remove(member.getKey()));
    return new StructType(
        Items.map(
            members.entrySet(),
            member -> new StructType.Field(member.getKey(), of(member.getValue()))));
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
