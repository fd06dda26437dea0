package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.util.Arrays;

/**
 * Collects one field's values, a row at a time. A row is a hit or, for a member of an object, one
 * of its objects. Values may come in any number and under several spellings of the field's path.
 */
abstract class FieldDecoder {
  /**
   * What a decoder is made for.
   *
   * @param type the column's type, which may be a list and wider than the field's
   * @param capacity the number of rows to expect
   * @param isMember whether a row is an object within a document
   */
  record Target(
      MappedField field,
      SqlType type,
      ValueForm spelling,
      int capacity,
      HitFaults faults,
      boolean isMember) {
    private static final int FIRST_CAPACITY = 16;

    Target member(MappedField member, SqlType memberType) {
      return new Target(member, memberType, spelling, FIRST_CAPACITY, faults, true);
    }

    SqlType element() {
      return type instanceof ListType list ? list.element() : type;
    }
  }

  final Target target;
  private final boolean isList;
  private int[] offsets;
  private int rows;

  FieldDecoder(Target target) {
    this.target = target;
    this.isList = target.type() instanceof ListType;
    this.offsets = new int[target.capacity() + 1];
  }

  static FieldDecoder of(Target target) {
    return switch (target.field().type()) {
      case NESTED, OBJECT ->
          target.element() instanceof StructType struct
              ? new ObjectDecoder(target, struct)
              : new JsonDecoder(target);
      case ALIGNED_LEAF -> new AlignedLeafDecoder(target);
      case LATITUDE, LONGITUDE -> new CoordinateDecoder(target);
      case FLATTENED, DOCUMENT, OTHER -> new JsonDecoder(target);
      default -> new ScalarDecoder(target);
    };
  }

  /** Reads the value that the parser is on, up to its last token. */
  void read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        read(parser);
      }
    } else if (token == JsonToken.VALUE_NULL) {
      readNull();
    } else {
      readElement(parser);
    }
  }

  /** A null is no value. */
  void readNull() {}

  /** Reads the array in which a hit's {@code fields} hold the values. */
  void readFetched(JsonParser parser) throws IOException {
    read(parser);
  }

  /** Reads the value of a dotted key that reaches into the field, on to {@code path}. */
  void readMember(String path, JsonParser parser) throws IOException {
    parser.skipChildren();
  }

  void endRow() {
    int end = elementCount();
    if (!isList && end - offsets[rows] > 1) {
      target.faults().noteArray(target.field(), target.isMember());
    }
    if (++rows == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * rows);
    }
    offsets[rows] = end;
  }

  final Vector finish() {
    Vector elements = elements();
    if (!isList && elements.length() == rows) {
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
    return isList
        ? new ListVector(rows, offsets, elements, present)
        : elements.gather(firsts, rows);
  }

  /** Reads one value that is not null. */
  abstract void readElement(JsonParser parser) throws IOException;

  abstract int elementCount();

  /** The values of all rows, in the column's element type. */
  abstract Vector elements();
}
