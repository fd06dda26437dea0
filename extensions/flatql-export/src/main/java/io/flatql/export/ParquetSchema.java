package io.flatql.export;

import static org.apache.arrow.vector.types.Types.getMinorTypeForArrowType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import io.flatql.Interval;
import java.sql.Struct;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Which Parquet type stands for which Arrow type. */
final class ParquetSchema {
  static final String LIST_ENTRY = "list";
  static final String LIST_ELEMENT = "element";
  static final int INT32_DIGITS = 9;
  static final int INT64_DIGITS = 18;
  static final int WIDE_DECIMAL_BYTES = 16;

  private final ParquetDialect dialect;

  ParquetSchema(ParquetDialect dialect) {
    this.dialect = dialect;
  }

  MessageType of(Schema schema) {
    return new MessageType("flatql", members(schema.getFields()));
  }

  private Type[] members(List<Field> fields) {
    return fields.stream().map(field -> type(field.getName(), field)).toArray(Type[]::new);
  }

  private Type type(String name, Field field) {
    return switch (field.getType().getTypeID()) {
      case List ->
          Types.optionalList().element(type(LIST_ELEMENT, field.getChildren().get(0))).named(name);
      case Struct -> Types.optionalGroup().addFields(members(field.getChildren())).named(name);
      case Interval -> dialect.interval(name);
      default -> primitive(field.getType()).named(name);
    };
  }

  private Types.PrimitiveBuilder<PrimitiveType> primitive(ArrowType type) {
    return switch (getMinorTypeForArrowType(type)) {
      case BIT -> Types.optional(BOOLEAN);
      case TINYINT -> Types.optional(INT32).as(LogicalTypeAnnotation.intType(Byte.SIZE));
      case SMALLINT -> Types.optional(INT32).as(LogicalTypeAnnotation.intType(Short.SIZE));
      case INT, NULL -> Types.optional(INT32);
      case BIGINT -> Types.optional(INT64);
      case FLOAT4 -> Types.optional(FLOAT);
      case FLOAT8 -> Types.optional(DOUBLE);
      case DECIMAL -> decimal((ArrowType.Decimal) type);
      case VARCHAR -> Types.optional(BINARY).as(LogicalTypeAnnotation.stringType());
      case DATEDAY -> Types.optional(INT32).as(LogicalTypeAnnotation.dateType());
      case TIMEMICRO -> Types.optional(INT64).as(dialect.timeOfDay());
      case TIMESTAMPMICROTZ ->
          Types.optional(INT64).as(LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS));

      case TIMESTAMPNANOTZ -> Types.optional(INT64).as(dialect.nanoseconds());
      default -> throw new IllegalArgumentException("No Parquet type stands for " + type);
    };
  }

  private static Types.PrimitiveBuilder<PrimitiveType> decimal(ArrowType.Decimal type) {
    Types.PrimitiveBuilder<PrimitiveType> storage =
        type.getPrecision() > INT64_DIGITS
            ? Types.optional(FIXED_LEN_BYTE_ARRAY).length(WIDE_DECIMAL_BYTES)
            : Types.optional(type.getPrecision() > INT32_DIGITS ? INT64 : INT32);
    return storage.as(LogicalTypeAnnotation.decimalType(type.getScale(), type.getPrecision()));
  }
}
