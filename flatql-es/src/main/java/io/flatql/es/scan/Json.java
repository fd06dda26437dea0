package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.IntStream;

/** Small helpers for the trees of requests. */
final class Json {
  private static final int MOST_SHOWN = 1_000;

  private Json() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  static JsonNode terms(String field, ArrayNode values) {
    return object().set("terms", object().set(field, values));
  }

  /** {@code {type: {"field": field}}}, as most aggregations are written. */
  static ObjectNode onField(String type, String field) {
    return object().set(type, object().put("field", field));
  }

  /** A copy for the explain, with long lists shortened and marked. */
  static JsonNode shortened(JsonNode tree) {
    if (tree.isObject()) {
      ObjectNode copy = object();
      tree.properties().forEach(member -> copy.set(member.getKey(), shortened(member.getValue())));
      return copy;
    }
    if (!tree.isArray()) {
      return tree;
    }
    ArrayNode copy = JsonNodeFactory.instance.arrayNode();
    IntStream.range(0, Math.min(tree.size(), MOST_SHOWN))
        .forEach(i -> copy.add(shortened(tree.get(i))));
    return tree.size() > MOST_SHOWN
        ? copy.add("... shortened: " + (tree.size() - MOST_SHOWN) + " more")
        : copy;
  }
}
