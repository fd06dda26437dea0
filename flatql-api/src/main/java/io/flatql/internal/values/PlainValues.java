package io.flatql.internal.values;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.ValueText;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads cells as the maps, lists, strings, numbers and booleans that any JSON library writes
 * without a module. A time is its ISO text, and a JSON cell is its structure.
 */
public final class PlainValues {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private PlainValues() {}

  /** The cell as such a value. */
  public static @Nullable Object of(Vector cells, int row) {
    if (cells.isNull(row)) {
      return null;
    }
    if (cells instanceof ListVector lists) {
      return IntStream.range(lists.start(row), lists.start(row) + lists.size(row))
          .mapToObj(element -> of(lists.elements(), element))
          .toList();
    }
    if (cells instanceof StructVector structs) {
      return of(((StructType) structs.type()).fields(), structs.fields(), row);
    }
    Object value = Objects.requireNonNull(cells.get(row));
    if (cells.type() == ScalarType.JSON) {
      return parse(value.toString());
    }
    if (cells.type() == ScalarType.TIME) {
      return ValueText.format(cells, row);
    }
    if (cells.type() == ScalarType.INTERVAL) {
      return IntervalConversion.toPublic(value).toString();
    }
    return value instanceof Number || value instanceof Boolean ? value : value.toString();
  }

  /** A row or a struct as an object. Its names must differ. */
  public static Map<String, @Nullable Object> of(
      List<StructType.Field> fields, List<Vector> columns, int row) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      members.put(fields.get(i).name(), of(columns.get(i), row));
    }
    return members;
  }

  /**
   * The cell as JSON text. A VARCHAR that spells an object or an array stands for it, as the cell
   * of a point, a vector or a flattened field does.
   */
  static String text(Vector cells, int row) {
    if (cells.type().isTextual()
        && cells.get(row) instanceof String text
        && (cells.type() == ScalarType.JSON || isStructure(text))) {
      return text;
    }
    return text(of(cells, row));
  }

  static String text(@Nullable Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isStructure(String text) {
    return (text.startsWith("{") || text.startsWith("[")) && !(parse(text) instanceof String);
  }

  /** The structure of a text, or the text itself if it is not JSON. */
  private static @Nullable Object parse(String text) {
    try {
      return JSON.readValue(text, Object.class);
    } catch (JsonProcessingException notJson) {
      return text;
    }
  }
}
