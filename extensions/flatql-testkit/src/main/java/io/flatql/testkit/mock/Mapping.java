package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The mapping of an index, which grows with its documents as a dynamic mapping does. */
final class Mapping {
  private static final String PROPERTIES = "properties";
  private static final int DYNAMIC_IGNORE_ABOVE = 256;

  private final ObjectNode root = Json.object();

  Mapping(JsonNode definition) {
    declare(root, definition);
  }

  /** With its fields in the order of their names, as Elasticsearch gives them. */
  ObjectNode toJson() {
    return sorted(root);
  }

  void extend(JsonNode source) {
    extend(root, source, true);
  }

  /** The field of that name, which may be a sub-field or an alias. */
  Optional<Field> find(String name) {
    JsonNode definition = root;
    String path = "";
    for (String part : name.split("\\.")) {
      if (definition.path("fields").has(part)) {
        definition = definition.path("fields").path(part);
      } else if (definition.path(PROPERTIES).has(part) && !isNested(definition)) {
        definition = definition.path(PROPERTIES).path(part);
        path = path.isEmpty() ? part : path + "." + part;
      } else {
        return Optional.empty();
      }
    }
    return definition.path("type").asText().equals("alias")
        ? find(definition.path("path").asText())
        : Optional.of(new Field(path, definition));
  }

  private static boolean isNested(JsonNode definition) {
    return definition.path("type").asText().equals("nested");
  }

  private static void declare(ObjectNode target, JsonNode definition) {
    definition.forEachEntry(
        (key, value) -> {
          if (key.equals(PROPERTIES)) {
            value.forEachEntry((name, field) -> declare(child(target, name), field));
          } else {
            target.set(key, key.equals("dynamic") ? TextNode.valueOf(value.asText()) : value);
          }
        });
  }

  private void extend(ObjectNode parent, JsonNode object, boolean inheritsDynamic) {
    String setting = parent.path("dynamic").asText("");
    boolean dynamic = setting.isEmpty() ? inheritsDynamic : setting.equals("true");
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      String[] name = member.getKey().split("\\.", 2);
      JsonNode values =
          name.length == 1 ? member.getValue() : Json.object().set(name[1], member.getValue());
      for (JsonNode value : Json.elements(values)) {
        if (parent.path(PROPERTIES).has(name[0])) {
          extendField(child(parent, name[0]), value, dynamic);
        } else if (dynamic) {
          extendField(child(parent, name[0]).setAll(infer(value)), value, true);
        }
      }
    }
  }

  private void extendField(ObjectNode field, JsonNode value, boolean dynamic) {
    boolean holdsFields = field.path("type").asText("object").equals("object") || isNested(field);
    if (value.isObject() && holdsFields && field.path("enabled").asBoolean(true)) {
      extend(field, value, dynamic);
    }
  }

  private ObjectNode infer(JsonNode value) {
    ObjectNode field = Json.object();
    if (value.isObject()) {
      return field.put("type", "object");
    }
    if (!value.isTextual()) {
      String number = value.isIntegralNumber() ? "long" : "float";
      return field.put("type", value.isBoolean() ? "boolean" : number);
    }
    if (root.path("date_detection").asBoolean(true) && Dates.looksLikeDate(value.asText())) {
      return field.put("type", "date");
    }
    field
        .put("type", "text")
        .putObject("fields")
        .putObject("keyword")
        .put("type", "keyword")
        .put("ignore_above", DYNAMIC_IGNORE_ABOVE);
    return field;
  }

  private static ObjectNode child(ObjectNode parent, String dottedName) {
    ObjectNode child = parent;
    for (String part : dottedName.split("\\.")) {
      child = child.withObjectProperty(PROPERTIES).withObjectProperty(part);
    }
    return child;
  }

  private static ObjectNode sorted(JsonNode definition) {
    ObjectNode copy = Json.object();
    definition.forEachEntry(copy::set);
    if (definition.has(PROPERTIES)) {
      Map<String, JsonNode> fields = new TreeMap<>();
      definition.path(PROPERTIES).forEachEntry((name, field) -> fields.put(name, sorted(field)));
      copy.putObject(PROPERTIES).setAll(fields);
      if (!isNested(definition)) {
        copy.remove("type");
      }
    }
    return copy;
  }
}
