package io.flatql.cli.files;

import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * A column that was read from a file.
 *
 * @param values of the classes that {@link ArrowColumns} takes for the field's type
 */
record FileColumn(Field field, List<? extends @Nullable Object> values) {
  static final long MOST_CELLS = 50_000_000;
  static final ArrowType TIMESTAMP = new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
  static final ArrowType TIMESTAMP_NS = new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC");

  static FileColumn of(String name, MinorType type, List<? extends @Nullable Object> values) {
    return new FileColumn(Field.nullable(name, type.getType()), values);
  }

  static Field listField(String name, Field element) {
    return new Field(name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(element));
  }

  static Field structField(String name, List<Field> members) {
    return new Field(name, FieldType.nullable(ArrowType.Struct.INSTANCE), members);
  }

  static void requireFewEnough(long cells) throws IOException {
    if (cells > MOST_CELLS) {
      throw new IOException("it has more than %d million cells".formatted(MOST_CELLS / 1_000_000));
    }
  }
}
