package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.es.mapping.FieldType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Routes the values of a document to their fields' decoders, whether its keys are nested or dotted.
 */
final class SourcePaths {
  /** Every dotted key that can lead somewhere from here. */
  private final Map<String, SourcePaths> children = new HashMap<>();

  private final List<FieldDecoder> decoders = new ArrayList<>();

  /**
   * The decoders of a parent/child field's relation, which may be written in place of its object.
   */
  private final List<FieldDecoder> shorthands = new ArrayList<>();

  void add(String path, FieldDecoder decoder) {
    if (decoder.target.field().type() == FieldType.DOCUMENT) {
      decoders.add(decoder);
      return;
    }
    List<String> steps = List.of(path.split("\\.", -1));
    List<SourcePaths> way = new ArrayList<>(List.of(this));
    for (int end = 1; end <= steps.size(); end++) {
      SourcePaths next =
          way.get(end - 1).children.computeIfAbsent(steps.get(end - 1), key -> new SourcePaths());
      for (int start = 0; start < end - 1; start++) {
        way.get(start).children.put(String.join(".", steps.subList(start, end)), next);
      }
      way.add(next);
    }
    way.get(steps.size()).decoders.add(decoder);
    if (decoder.target.field().type() == FieldType.JOIN_NAME) {
      way.get(steps.size() - 1).shorthands.add(decoder);
    }
  }

  /** Reads the value that the parser is on, up to its last token. */
  void read(JsonParser parser) throws IOException {
    int readers = decoders.size() + (children.isEmpty() ? 0 : 1);
    if (readers > 1) {
      readForEach(parser);
    } else if (decoders.isEmpty()) {
      descend(parser);
    } else {
      decoders.get(0).read(parser);
    }
  }

  /** Reads the value of one key of an object. */
  void readKey(String key, JsonParser parser) throws IOException {
    SourcePaths child = children.get(key);
    String json = null;
    for (int dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
      SourcePaths holder = children.get(key.substring(0, dot));
      for (FieldDecoder decoder : holder == null ? List.<FieldDecoder>of() : holder.decoders) {
        json = json == null ? JsonText.of(parser) : json;
        decoder.readMember(key.substring(dot + 1), JsonText.parse(json));
      }
    }
    if (child == null) {
      parser.skipChildren();
    } else {
      child.read(json == null ? parser : JsonText.parse(json));
    }
  }

  private void descend(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        readKey(key, parser);
      }
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        descend(parser);
      }
    } else {
      for (FieldDecoder shorthand : shorthands) {
        shorthand.read(parser);
      }
    }
  }

  private void readForEach(JsonParser parser) throws IOException {
    String json = JsonText.of(parser);
    for (FieldDecoder decoder : decoders) {
      decoder.read(JsonText.parse(json));
    }
    descend(JsonText.parse(json));
  }
}
