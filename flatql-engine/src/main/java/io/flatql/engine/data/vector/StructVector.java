package io.flatql.engine.data.vector;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.StructType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Structs: one vector per field. The fields of a NULL row are arbitrary. */
public final class StructVector extends Vector {
  private final List<Vector> fields;

  public StructVector(
      StructType type, int length, List<Vector> fields, long @Nullable [] validity) {
    super(type, length, validity);
    this.fields = fields;
  }

  public List<Vector> fields() {
    return fields;
  }

  @Override
  public StructVector gather(int[] rows, int count) {
    List<Vector> gathered = Items.map(fields, field -> field.gather(rows, count));
    return new StructVector((StructType) type(), count, gathered, gatherValidity(rows, count));
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    for (int i = 0; i < fields.size(); i++) {
      int order = fields.get(i).compare(row, ((StructVector) other).fields.get(i), otherRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  @Override
  public long byteSize(int from, int count) {
    return fields.stream().mapToLong(field -> field.byteSize(from, count)).sum();
  }

  @Override
  long arrayBytes() {
    return fields.stream().mapToLong(Vector::retainedBytes).sum();
  }

  @Override
  Object box(int row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      values.put(((StructType) type()).fields().get(i).name(), fields.get(i).get(row));
    }
    return Collections.unmodifiableMap(values);
  }

  /** Builds a {@link StructVector}: append one value to every field, then end the row. */
  public static final class Builder extends VectorBuilder {
    private final StructType struct;
    private final List<VectorBuilder> fields;

    public Builder(StructType type, int capacity) {
      super(type, capacity);
      struct = type;
      fields = Items.map(type.fields(), field -> VectorBuilder.of(field.type(), capacity));
    }

    @Override
    public StructVector build() {
      return new StructVector(
          struct, length(), Items.map(fields, VectorBuilder::build), validity());
    }

    @Override
    void resize(int rows) {}

    @Override
    void copy(Vector source, int from, int at, int count) {
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).appendRange(((StructVector) source).fields.get(i), from, count);
      }
    }

    @Override
    void unbox(Object value) {
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).appendValue(((Map<?, ?>) value).get(struct.fields().get(i).name()));
      }
      claim(1);
    }

    @Override
    void padNull(int row) {
      fields.forEach(VectorBuilder::appendNull);
    }
  }
}
