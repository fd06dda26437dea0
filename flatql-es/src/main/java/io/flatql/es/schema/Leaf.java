package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Something that a query can find in the index: a column's field, or a member of a nested one.
 *
 * @param column the field that the table's column stands for
 * @param pattern asks the {@code fields} option for its values in {@code _source}
 * @param indexed matches the documents in which Elasticsearch knew it when they were written
 */
record Leaf(String column, String name, String pattern, JsonNode indexed) {
  static Stream<Leaf> of(MappedField field) {
    return of(field.root(), field, UnaryOperator.identity());
  }

  /** Whether the {@code fields} of a hit have a value of it, in nested objects too. */
  boolean isIn(JsonNode fields) {
    return has(fields, name);
  }

  private static Stream<Leaf> of(String column, MappedField field, UnaryOperator<JsonNode> within) {
    String name = field.root();
    if (field.type() == FieldType.NESTED) {
      return Stream.concat(
          Stream.of(new Leaf(column, name, name + ".*", Dsl.nested(name, Dsl.ALL))),
          field.members().values().stream()
              .flatMap(member -> of(column, member, query -> Dsl.nested(name, query))));
    }
    if (field.type() == FieldType.OTHER || !(field.isIndexed() || field.hasDocValues())) {
      return Stream.empty();
    }
    JsonNode indexed = Dsl.or(within.apply(Dsl.exists(name)), Dsl.ignored(name));
    return Stream.of(new Leaf(column, name, name, indexed));
  }

  private static boolean has(JsonNode fields, String path) {
    for (int dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
      for (JsonNode object : fields.path(path.substring(0, dot))) {
        if (has(object, path.substring(dot + 1))) {
          return true;
        }
      }
    }
    return fields.has(path);
  }
}
