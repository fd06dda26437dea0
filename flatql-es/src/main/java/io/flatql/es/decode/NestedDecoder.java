package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the objects of a nested field as structs. */
final class NestedDecoder extends FieldDecoder {
  private static final int FIRST_CAPACITY = 16;

  private final StructType type;
  private final SourcePaths paths = new SourcePaths();
  private final Map<String, FieldDecoder> members = new HashMap<>();
  private int count;

  NestedDecoder(Target target, StructType type) {
    super(target);
    this.type = type;
    MappedField field = target.field();
    for (StructType.Field member : type.fields()) {
      MappedField mapped = field.members().get(member.name());
      if (mapped != null) {
        FieldDecoder decoder =
            of(
                new Target(
                    mapped, member.type(), target.spelling(), FIRST_CAPACITY, target.faults()));
        members.put(member.name(), decoder);
        paths.add(mapped.name().substring(field.name().length() + 1), decoder);
      }
    }
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    paths.read(parser);
    endObject();
  }

  /** Elasticsearch takes each such key as an object of its own. */
  @Override
  void readMember(String path, JsonParser parser) throws IOException {
    paths.readKey(path, parser);
    endObject();
  }

  @Override
  int elementCount() {
    return count;
  }

  @Override
  Vector elements() {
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
