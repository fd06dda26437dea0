package io.flatql.testkit.mock;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** Helpers for the trees of requests, mappings and documents. */
final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw ErrorReplyException.invalid(e.getOriginalMessage());
    }
  }

  /** The elements of an array at any depth, or the lone value, without nulls. */
  static List<JsonNode> elements(JsonNode node) {
    List<JsonNode> elements = new ArrayList<>();
    if (node.isArray()) {
      node.forEach(element -> elements.addAll(elements(element)));
    } else if (!node.isNull() && !node.isMissingNode()) {
      elements.add(node);
    }
    return elements;
  }

  /** The values at a dotted path, whether the source spells it with dots or with objects. */
  static List<JsonNode> valuesAt(JsonNode source, String path) {
    List<JsonNode> values = new ArrayList<>(elements(source.path(path)));
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      for (JsonNode child : elements(source.path(path.substring(0, dot)))) {
        values.addAll(valuesAt(child, path.substring(dot + 1)));
      }
    }
    return values;
  }
}
