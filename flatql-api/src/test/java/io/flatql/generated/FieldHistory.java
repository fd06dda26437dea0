package io.flatql.generated;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How an index keeps one column, before and after its mapping changes between two loads.
 *
 * @param first the mapping of the older documents
 * @param last the mapping of the newer ones
 */
record FieldHistory(String name, Kind kind, String first, String last) {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final Set<String> RUNTIME_TYPES =
      Set.of("keyword", "long", "double", "boolean", "date", "ip");

  enum Kind {
    UNCHANGED,
    RUNTIME,
    LEFT_OUT_OF_SOURCE,
    MAPPED_LATE,
    RUNTIME_THEN_INDEXED,
    COPY_REMOVED,
    /** A parameter that Elasticsearch lets a mapping change. */
    PARAMETER_CHANGED
  }

  /** Chooses a history that keeps the column's cells as they were written. */
  static FieldHistory of(
      String name, ValueKind values, boolean isList, boolean isPlain, Dice dice) {
    String standard = values.mappings.get(0);
    String any = dice.oneIn(3) ? standard : dice.pick(values.mappings);
    Kind kind = isPlain || dice.oneIn(2) ? Kind.UNCHANGED : dice.pick(List.of(Kind.values()));
    // Outside _source a list loses its order, and a runtime field has few types.
    boolean canBeRuntime = !isList && RUNTIME_TYPES.contains(parse(standard).path("type").asText());
    boolean isText = values == ValueKind.TEXT;
    FieldHistory unchanged = new FieldHistory(name, Kind.UNCHANGED, any, any);
    FieldHistory plain = new FieldHistory(name, kind, standard, standard);
    return switch (kind) {
      case UNCHANGED -> unchanged;
      case RUNTIME, RUNTIME_THEN_INDEXED -> canBeRuntime ? plain : unchanged;
      case LEFT_OUT_OF_SOURCE -> isList ? unchanged : plain;
      case MAPPED_LATE -> new FieldHistory(name, kind, any, any);
      case COPY_REMOVED -> isText ? plain : unchanged;
      case PARAMETER_CHANGED ->
          isText
              ? dice.pick(
                  List.of(
                      new FieldHistory(name, kind, standard + ",'ignore_above':3", standard),
                      new FieldHistory(
                          name,
                          kind,
                          "'type':'text'",
                          "'type':'text','fields':{'k':{" + standard + "}}")))
              : values == ValueKind.BOOLEAN
                  ? unchanged
                  : new FieldHistory(name, kind, standard + ",'ignore_malformed':true", standard);
    };
  }

  String mapping(boolean isOlder) {
    return isOlder ? first : last;
  }

  /** The field that the first mapping copies to this one, if any. */
  @Nullable String copiedFrom() {
    return kind == Kind.COPY_REMOVED ? "was_" + name.replace('.', '_') : null;
  }

  void addFirstMapping(ObjectNode mappings) {
    switch (kind) {
      case MAPPED_LATE -> mappings.put("dynamic", false);
      case RUNTIME, RUNTIME_THEN_INDEXED -> put(mappings, "runtime", name, first);
      default -> put(mappings, "properties", name, first);
    }
    String copiedFrom = copiedFrom();
    if (copiedFrom != null) {
      put(mappings, "properties", copiedFrom, first + ",'copy_to':'" + name + "'");
    }
    addExclusion(mappings);
  }

  void addChange(ObjectNode mappings) {
    if (kind == Kind.RUNTIME_THEN_INDEXED) {
      mappings.withObjectProperty("runtime").putNull(name);
    }
    if (kind != Kind.RUNTIME) {
      put(mappings, "properties", name, last);
    }
    String copiedFrom = copiedFrom();
    if (copiedFrom != null) {
      put(mappings, "properties", copiedFrom, last);
    }
    addExclusion(mappings);
  }

  private void addExclusion(ObjectNode mappings) {
    if (kind == Kind.LEFT_OUT_OF_SOURCE) {
      mappings.withArray("/_source/excludes").add(name);
    }
  }

  private static void put(ObjectNode mappings, String section, String field, String mapping) {
    mappings.withObjectProperty(section).set(field, parse(mapping));
  }

  private static ObjectNode parse(String mapping) {
    try {
      return JSON.readValue("{" + mapping.replace('\'', '"') + "}", ObjectNode.class);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(mapping, e);
    }
  }
}
