package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Collects a field whose cell is its JSON text, arrays included. Values that a document spreads
 * over an array of objects make one array, and its dotted keys into the field make one object.
 */
final class JsonDecoder extends FieldDecoder {
  /** Arrays that hold nothing but nulls and other such arrays. */
  private static final Pattern NO_VALUE = Pattern.compile("(?:[\\[\\],]++|null)*+");

  private final TextVector.Builder cells;
  private final List<String> values = new ArrayList<>();
  private final List<String> members = new ArrayList<>();

  JsonDecoder(Target target) {
    super(target);
    cells = new TextVector.Builder(target.capacity());
  }

  @Override
  void read(JsonParser parser) throws IOException {
    readElement(parser);
  }

  @Override
  void readFetched(JsonParser parser) throws IOException {
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      readElement(parser);
    }
  }

  @Override
  void readMember(String path, JsonParser parser) throws IOException {
    members.add(TextNode.valueOf(path) + ":" + text(parser));
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    String json = text(parser);
    if (!NO_VALUE.matcher(json).matches()) {
      values.add(json);
    }
  }

  @Override
  void endRow() {
    if (!members.isEmpty()) {
      gatherMembers();
    }
    if (!values.isEmpty()) {
      cells.append(values.size() == 1 ? values.get(0) : "[" + String.join(",", values) + "]");
      values.clear();
    }
    super.endRow();
  }

  @Override
  int elementCount() {
    return cells.length();
  }

  @Override
  Vector elements() {
    return cells.build();
  }

  private String text(JsonParser parser) throws IOException {
    // Filtering turns 1.50 into 1.5, and 0.0001 into 1.0E-4.
    return JsonText.of(
        parser,
        number -> {
          if (target.spelling() == Spelling.FILTERED && number.contains(".")) {
            target.faults().noteRespelling();
          }
        });
  }

  private void gatherMembers() {
    if (values.size() == 1 && values.get(0).startsWith("{")) {
      String object = values.remove(0);
      if (!object.equals("{}")) {
        members.add(0, object.substring(1, object.length() - 1));
      }
    }
    values.add("{" + String.join(",", members) + "}");
    members.clear();
  }
}
