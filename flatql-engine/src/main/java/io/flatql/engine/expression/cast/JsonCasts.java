package io.flatql.engine.expression.cast;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Conversions to and from JSON. A JSON value is converted as the SQL value of its own type. */
final class JsonCasts {

  private JsonCasts() {}

  /** Gives NULL for a text that is not JSON. */
  static Vector toJson(Vector source) {
    if (source instanceof TextVector texts && source.type() != ScalarType.BLOB) {
      return Casts.eachRow(
          source,
          ScalarType.JSON,
          row -> JsonValues.isValid(texts.string(row)) ? texts.string(row) : null);
    }
    return Casts.eachRow(source, ScalarType.JSON, row -> write(source.get(row), source.type()));
  }

  static Vector fromJson(TextVector source, SqlType type, Cast.OnFailure onFailure) {
    List<JsonNode> values = new ArrayList<>(source.length());
    for (int row = 0; row < source.length(); row++) {
      values.add(source.isNull(row) ? JsonValues.absent() : JsonValues.parse(source.string(row)));
    }
    return convert(values, type, onFailure);
  }

  private static Vector convert(List<JsonNode> values, SqlType type, Cast.OnFailure onFailure) {
    if (type == ScalarType.JSON) {
      return column(values, type, value -> value.isMissingNode() ? null : value.toString());
    }
    if (type == ScalarType.VARCHAR) {
      return column(values, type, JsonValues::plainText);
    }
    if (type instanceof ListType list) {
      return toLists(values, list, onFailure);
    }
    return type instanceof StructType struct
        ? toStructs(values, struct, onFailure)
        : toScalars(values, type, onFailure);
  }

  /** Converts the booleans, the fractions and the rest as three columns, and merges those. */
  private static Vector toScalars(List<JsonNode> values, SqlType type, Cast.OnFailure onFailure) {
    boolean isNumber = type.isNumeric() || type == ScalarType.BOOLEAN;
    Predicate<JsonNode> isTruth = value -> isNumber && value.isBoolean();
    Predicate<JsonNode> isReal =
        value -> isNumber && (value.isDouble() || (value.isNumber() && type == ScalarType.BOOLEAN));
    List<Vector> parts =
        Items.map(
            List.of(
                column(
                    values,
                    ScalarType.BOOLEAN,
                    value -> isTruth.test(value) ? value.booleanValue() : null),
                column(
                    values,
                    ScalarType.DOUBLE,
                    value -> isReal.test(value) ? value.doubleValue() : null),
                column(
                    values,
                    ScalarType.VARCHAR,
                    value -> isTruth.or(isReal).test(value) ? null : JsonValues.plainText(value))),
            part -> Casts.convert(part, type, onFailure));
    VectorBuilder results = VectorBuilder.of(type, values.size());
    for (int row = 0; row < values.size(); row++) {
      JsonNode value = values.get(row);
      results.append(parts.get(isTruth.test(value) ? 0 : isReal.test(value) ? 1 : 2), row);
    }
    return results.build();
  }

  private static Vector toLists(List<JsonNode> values, ListType type, Cast.OnFailure onFailure) {
    long[] validity = fitting(values, JsonNode::isArray, type, onFailure);
    List<JsonNode> elements = new ArrayList<>();
    int[] offsets = new int[values.size() + 1];
    for (int row = 0; row < values.size(); row++) {
      if (values.get(row).isArray()) {
        values.get(row).forEach(elements::add);
      }
      offsets[row + 1] = elements.size();
    }
    return new ListVector(
        values.size(), offsets, convert(elements, type.element(), onFailure), validity);
  }

  /** A key that the object lacks gives NULL, and one that the struct lacks is left out. */
  private static Vector toStructs(
      List<JsonNode> values, StructType type, Cast.OnFailure onFailure) {
    long[] validity = fitting(values, JsonNode::isObject, type, onFailure);
    List<Vector> fields =
        Items.map(
            type.fields(),
            field ->
                convert(
                    Items.map(values, value -> value.path(field.name())), field.type(), onFailure));
    return new StructVector(type, values.size(), fields, validity);
  }

  /** The validity of the values that have the right shape. Any other but a null is a failure. */
  private static long[] fitting(
      List<JsonNode> values, Predicate<JsonNode> fits, SqlType type, Cast.OnFailure onFailure) {
    long[] validity = Validity.allSet(values.size());
    for (int row = 0; row < values.size(); row++) {
      JsonNode value = values.get(row);
      if (!fits.test(value)) {
        if (onFailure != Cast.OnFailure.NULL && !value.isNull() && !value.isMissingNode()) {
          throw Casts.failure(Vector.constant(ScalarType.JSON, value.toString(), 1), 0, type);
        }
        Validity.clear(validity, row);
      }
    }
    return validity;
  }

  private static Vector column(
      List<JsonNode> values, SqlType type, Function<JsonNode, @Nullable Object> reader) {
    VectorBuilder results = VectorBuilder.of(type, values.size());
    values.forEach(value -> results.appendValue(reader.apply(value)));
    return results.build();
  }

  static String write(@Nullable Object value, SqlType type) {
    if (value == null) {
      return "null";
    }
    if (type instanceof ListType list) {
      StringJoiner array = new StringJoiner(",", "[", "]");
      ((List<?>) value).forEach(element -> array.add(write(element, list.element())));
      return array.toString();
    }
    if (type instanceof StructType struct) {
      StringJoiner object = new StringJoiner(",", "{", "}");
      for (StructType.Field field : struct.fields()) {
        object.add(
            quote(field.name()) + ":" + write(((Map<?, ?>) value).get(field.name()), field.type()));
      }
      return object.toString();
    }
    if (type.isFloating() || (type instanceof DecimalType decimal && decimal.scale() > 0)) {
      double real = ((Number) value).doubleValue();
      return Double.isFinite(real)
          ? ValueText.format(real, ScalarType.DOUBLE)
          : Double.toString(real);
    }
    String text = ValueText.format(value, type);
    return type.isNumeric() || type == ScalarType.BOOLEAN || type == ScalarType.JSON
        ? text
        : quote(text);
  }

  static String quote(String text) {
    return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
