package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.engine.cast.Casts;
import io.flatql.engine.vector.ListVector;
import io.flatql.engine.vector.Validity;
import io.flatql.engine.vector.Vector;
import io.flatql.engine.vector.VectorBuilder;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects one field's values, a row at a time. A row is a hit or, for a member of a nested field,
 * one of its objects. Values may come in any number and under several spellings of the field's
 * path.
 */
final class FieldDecoder {
  private final MappedField field;
  private final SqlType type;
  private final HitFaults faults;
  private final @Nullable VectorBuilder values;
  private final @Nullable ValueReader reader;
  private final @Nullable NestedObjects objects;
  private int[] offsets;
  private int rows;

  /** A decoder for a column of the given type, which may be a list and wider than the field's. */
  FieldDecoder(MappedField field, SqlType type, boolean asWritten, int capacity, HitFaults faults) {
    this.field = field;
    this.type = type;
    this.faults = faults;
    this.offsets = new int[capacity + 1];
    boolean nested = field.type() == FieldType.NESTED && element() instanceof StructType;
    this.objects = nested ? new NestedObjects(field, (StructType) element(), faults) : null;
    this.values = nested ? null : VectorBuilder.of(field.type().sqlType(), capacity);
    this.reader = values == null ? null : ValueReaders.of(field, values, asWritten);
  }

  MappedField field() {
    return field;
  }

  /** Whether the cell is the JSON text of whatever is written, arrays and objects included. */
  boolean takesJson() {
    return objects == null
        && (field.type() == FieldType.OTHER
            || field.type() == FieldType.FLATTENED
            || field.type() == FieldType.NESTED);
  }

  @Nullable NestedObjects objects() {
    return objects;
  }

  /** Reads the value that the parser is on, up to its last token. */
  void read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return;
    }
    if (takesJson()) {
      addText(ValueReaders.json(parser));
    } else if (token == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        read(parser);
      }
    } else if (objects != null) {
      objects.read(parser);
    } else {
      readValue(parser);
    }
  }

  /** Reads a hit's array of values for the field, in which each JSON value is a cell of its own. */
  void readFetched(JsonParser parser) throws IOException {
    if (!takesJson() || parser.currentToken() != JsonToken.START_ARRAY) {
      read(parser);
      return;
    }
    List<String> texts = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      texts.add(ValueReaders.json(parser));
    }
    addText(texts.size() == 1 ? texts.get(0) : "[" + String.join(",", texts) + "]");
  }

  void addText(String json) {
    if (!json.equals("[]") && !json.equals("[null]")) {
      Objects.requireNonNull(values).appendValue(json);
    }
  }

  void endRow() {
    if (takesJson() && count() - offsets[rows] > 1) {
      throw faults.unreadable(field, "it has several JSON values");
    }
    if (!(type instanceof ListType) && count() - offsets[rows] > 1) {
      throw faults.arrayFound(field);
    }
    if (++rows == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * rows);
    }
    offsets[rows] = count();
  }

  Vector finish() {
    Vector elements =
        objects != null
            ? objects.finish()
            : Casts.convert(Objects.requireNonNull(values).build(), element());
    if (!(type instanceof ListType) && elements.length() == rows) {
      return elements;
    }
    long[] present = Validity.allSet(rows);
    int[] firsts = new int[rows];
    for (int row = 0; row < rows; row++) {
      firsts[row] = offsets[row];
      if (offsets[row] == offsets[row + 1]) {
        Validity.clear(present, row);
        firsts[row] = -1;
      }
    }
    return type instanceof ListType
        ? new ListVector(rows, offsets, elements, present)
        : elements.gather(firsts, rows);
  }

  private void readValue(JsonParser parser) throws IOException {
    try {
      if (Objects.requireNonNull(reader).read(parser)) {
        return;
      }
    } catch (ArithmeticException tooLate) {
      throw faults.unreadable(field, "it is out of range for " + element());
    }
    // A flattened key that holds an object has no value itself.
    if (!field.ignoresMalformed() && field.type() != FieldType.FLATTENED_KEY) {
      throw faults.unreadable(
          field, ValueReaders.json(parser) + " is not a valid " + field.mappingType());
    }
    parser.skipChildren();
  }

  private int count() {
    return objects != null ? objects.count() : Objects.requireNonNull(values).length();
  }

  private SqlType element() {
    return type instanceof ListType list ? list.element() : type;
  }
}
