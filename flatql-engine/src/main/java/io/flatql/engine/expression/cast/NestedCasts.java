package io.flatql.engine.expression.cast;

import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;

/** Conversions to lists and structs, member by member. */
final class NestedCasts {
  private NestedCasts() {}

  static Vector toList(Vector source, ListType type, Cast.OnFailure onFailure) {
    // Elements that no list holds are left out, since they might fail to convert.
    ListVector lists =
        (ListVector)
            (source instanceof TextVector text
                ? Casts.eachRow(
                    text, new ListType(VARCHAR), row -> NestedText.elements(text.string(row)))
                : ((ListVector) source).compacted());
    Vector elements = Casts.convert(lists.elements(), type.element(), onFailure);
    return new ListVector(lists.length(), lists.offsets(), elements, lists.validity());
  }

  static Vector toStruct(Vector source, StructType type, Cast.OnFailure onFailure) {
    StructVector structs =
        (StructVector) (source instanceof TextVector text ? split(text, type) : source);
    StructType from = (StructType) structs.type();
    List<Vector> fields = new ArrayList<>();
    for (int i = 0; i < type.fields().size(); i++) {
      StructType.Field field = type.fields().get(i);
      int index = from.isPositional() || type.isPositional() ? i : from.indexOf(field.name());
      fields.add(
          index < 0
              ? Vector.constant(field.type(), null, structs.length())
              : Casts.convert(
                  Kernels.nullWhere(structs.fields().get(index), structs::isNull),
                  field.type(),
                  onFailure));
    }
    return new StructVector(type, structs.length(), fields, structs.validity());
  }

  private static Vector split(TextVector text, StructType type) {
    StructType texts =
        new StructType(
            Items.map(type.fields(), field -> new StructType.Field(field.name(), VARCHAR)));
    return Casts.eachRow(text, texts, row -> NestedText.fields(text.string(row), type));
  }
}
