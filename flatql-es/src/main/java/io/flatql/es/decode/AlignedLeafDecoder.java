package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.mapping.MappedField;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Collects a leaf of an array of objects, in step with other leaves of it. After each object, the
 * leaves within that object are padded with NULLs to the length of the longest.
 */
final class AlignedLeafDecoder extends FieldDecoder {
  private static final int NULL = -1;

  /** The full names of the leaves. The first is the one that is collected. */
  private final List<String> leaves;

  private final int[] lengths;
  private final FieldDecoder values;

  /** For each element, its position among the values, or {@link #NULL}. */
  private int[] positions = new int[16];

  AlignedLeafDecoder(Target target) {
    super(target);
    Map<String, MappedField> members = target.field().members();
    leaves = List.copyOf(members.keySet());
    lengths = new int[leaves.size()];
    values = of(target.member(members.values().iterator().next(), target.type()));
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    readAt(target.field().name(), parser);
  }

  @Override
  void readMember(String path, JsonParser parser) throws IOException {
    readAt(target.field().name() + "." + path, parser);
  }

  @Override
  void endRow() {
    padWithin(target.field().name());
    super.endRow();
  }

  @Override
  int elementCount() {
    return lengths[0];
  }

  @Override
  Vector elements() {
    return values.elements().gather(positions, lengths[0]);
  }

  private void readAt(String path, JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        readAt(path, parser);
      }
    } else if (token == JsonToken.START_OBJECT) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        readAt(path + "." + key, parser);
      }
      padWithin(path);
    } else if (token != JsonToken.VALUE_NULL) {
      readValue(leaves.indexOf(path), parser);
    }
  }

  /** A malformed value keeps its place, because the decoders of the other leaves count it. */
  private void readValue(int leaf, JsonParser parser) throws IOException {
    if (leaf == 0) {
      int position = values.elementCount();
      values.readElement(parser);
      append(values.elementCount() > position ? position : NULL);
    } else if (leaf > 0) {
      lengths[leaf]++;
    }
  }

  private void padWithin(String object) {
    String prefix = object + ".";
    int[] within =
        IntStream.range(0, lengths.length).filter(i -> leaves.get(i).startsWith(prefix)).toArray();
    int longest = Arrays.stream(within).map(leaf -> lengths[leaf]).max().orElse(0);
    for (int leaf : within) {
      while (leaf == 0 && lengths[0] < longest) {
        append(NULL);
      }
      lengths[leaf] = longest;
    }
  }

  private void append(int position) {
    if (lengths[0] == positions.length) {
      positions = Arrays.copyOf(positions, 2 * positions.length);
    }
    positions[lengths[0]++] = position;
  }
}
