package io.flatql.es.sample;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.catalog.IndexNotes;
import io.flatql.es.column.ColumnTypes;
import io.flatql.es.decode.GeoPoints;
import io.flatql.es.mapping.IndexMapping;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Notes how large an index's fields are, and in which a document or nested object has several
 * values.
 */
final class SampleInspector {
  private final IndexMapping mapping;
  private final IndexNotes notes;
  private final Map<String, Long> bytes = new HashMap<>();

  SampleInspector(IndexMapping mapping, IndexNotes notes) {
    this.mapping = mapping;
    this.notes = notes;
  }

  void inspect(JsonNode hits) {
    for (JsonNode hit : hits) {
      bytes.merge(
          IndexNotes.WHOLE_SOURCE, walk(hit.path("_source"), "", new HashSet<>()), Long::sum);
      for (Map.Entry<String, JsonNode> field : hit.path("fields").properties()) {
        if (field.getValue().size() > 1) {
          notes.lists().add(field.getKey());
        }
      }
    }
    bytes.forEach((field, total) -> notes.setBytes(field, total / hits.size()));
  }

  /** Returns about how long the value's JSON is. */
  private long walk(JsonNode value, String path, Set<String> seen) {
    JsonNode definition = mapping.definitions().get(path);
    if (definition != null && definition.path("type").asText().equals("geo_point")) {
      GeoPoints.split(value).forEach(point -> noteValue(path, seen));
      return value.toString().length();
    }
    long length = value.asText().length() + 1L;
    if (value.isArray()) {
      for (JsonNode element : value) {
        length += walk(element, path, seen);
      }
      if (countValues(value) > 1 && isMapped(path)) {
        notes.lists().add(ColumnTypes.asMember(path));
      }
    } else if (value.isObject()) {
      if (mapping.objectNames().contains(path)) {
        noteValue(path, seen);
      }
      boolean isNested = definition != null && definition.has("properties");
      length += walkMembers(value, path, isNested ? new HashSet<>() : seen);
    } else if (!value.isNull()) {
      noteValue(path, seen);
    }
    return length;
  }

  /** The set has the fields met so far in the document, or in the nested object. */
  private void noteValue(String path, Set<String> seen) {
    if (!seen.add(path) && isMapped(path)) {
      notes.lists().add(mapping.isInNested(path) ? ColumnTypes.asMember(path) : path);
    }
  }

  private static int countValues(JsonNode value) {
    int count = value.isArray() || value.isNull() ? 0 : 1;
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      count += countValues(value.get(i));
    }
    return count;
  }

  private long walkMembers(JsonNode object, String path, Set<String> seen) {
    long length = 0;
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      String name = path.isEmpty() ? member.getKey() : path + "." + member.getKey();
      long memberLength = member.getKey().length() + walk(member.getValue(), name, seen);
      if (mapping.definitions().containsKey(name) || mapping.objectNames().contains(name)) {
        bytes.merge(name, memberLength, Long::sum);
      }
      length += memberLength;
    }
    return length;
  }

  private boolean isMapped(String path) {
    return mapping.definitions().containsKey(path) || mapping.field(path) != null;
  }
}
