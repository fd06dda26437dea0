package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import java.util.stream.IntStream;

/** Small helpers for the trees of requests. */
public final class JsonTrees {
  private static final int MOST_SHOWN = 1_000;

  private JsonTrees() {}

  /** {@code {type: {"field": field}}}, as most aggregations are written. */
  public static ObjectNode onField(String type, String field) {
    return Dsl.object().set(type, Dsl.object().put("field", field));
  }

  /** A copy for the explain, with long lists shortened and marked. */
  static JsonNode shortened(JsonNode tree) {
    if (tree.isObject()) {
      ObjectNode copy = Dsl.object();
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
