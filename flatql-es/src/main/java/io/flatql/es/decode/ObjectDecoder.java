package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the objects of a nested field or of a plain one as structs. */
final class ObjectDecoder extends FieldDecoder {

  private final StructType type;
  private final SourcePaths paths = new SourcePaths();
  private final Map<String, FieldDecoder> members = new HashMap<>();
  private int count;

  /** Whether an object has been started, to which dotted keys may still add. */
  private boolean isOpen;

  /** Whether the open object was written with braces, so that the next such is another object. */
  private boolean hasBraces;

  ObjectDecoder(Target target, StructType type) {
    super(target);
    this.type = type;
    MappedField field = target.field();
    for (StructType.Field member : type.fields()) {
      MappedField mapped = field.member(member.name());
      if (mapped != null) {
        FieldDecoder decoder = of(target.member(mapped, member.type()));
        members.put(member.name(), decoder);
        paths.add(mapped.name().substring(field.name().length() + 1), decoder);
      }
    }
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    if (hasBraces) {
      endObject();
    }
    paths.read(parser);
    isOpen = true;
    hasBraces = true;
  }

  /** Elasticsearch takes each such key of a nested field as an object of its own. */
  @Override
  void readMember(String path, JsonParser parser) throws IOException {
    boolean standsAlone = target.field().type() == FieldType.NESTED;
    if (standsAlone) {
      endObject();
    }
    paths.readKey(path, parser);
    isOpen = true;
    if (standsAlone) {
      endObject();
    }
  }

  @Override
  void endRow() {
    endObject();
    super.endRow();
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
    if (isOpen) {
      members.values().forEach(FieldDecoder::endRow);
      count++;
    }
    isOpen = false;
    hasBraces = false;
  }
}
