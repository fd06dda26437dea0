package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import io.flatql.engine.vector.StructVector;
import io.flatql.engine.vector.Vector;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the objects of a nested field as structs. */
final class NestedObjects {
  private static final int FIRST_CAPACITY = 16;

  private final StructType type;
  private final SourcePaths paths = new SourcePaths();
  private final Map<String, FieldDecoder> members = new HashMap<>();
  private int count;

  NestedObjects(MappedField field, StructType type, HitFaults faults) {
    this.type = type;
    for (StructType.Field member : type.fields()) {
      MappedField mapped = field.members().get(member.name());
      if (mapped != null) {
        FieldDecoder decoder =
            new FieldDecoder(mapped, member.type(), true, FIRST_CAPACITY, faults);
        members.put(member.name(), decoder);
        paths.add(mapped.name().substring(field.name().length() + 1), decoder);
      }
    }
  }

  void read(JsonParser parser) throws IOException {
    paths.read(parser);
    endObject();
  }

  /**
   * Reads a dotted key that reaches into the field, which Elasticsearch takes as an object of its
   * own.
   */
  void readMember(String path, JsonParser parser) throws IOException {
    paths.readKey(path, parser);
    endObject();
  }

  int count() {
    return count;
  }

  Vector finish() {
    List<Vector> fields = new ArrayList<>();
    for (StructType.Field member : type.fields()) {
      FieldDecoder decoder = members.get(member.name());
      fields.add(decoder == null ? Vector.constant(member.type(), null, count) : decoder.finish());
    }
    return new StructVector(type, count, fields, null);
  }

  private void endObject() {
    members.values().forEach(FieldDecoder::endRow);
    count++;
  }
}
