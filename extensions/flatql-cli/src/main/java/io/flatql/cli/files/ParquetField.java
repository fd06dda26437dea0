package io.flatql.cli.files;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A field of a Parquet schema: its Arrow type, and how to take its value from a record. */
record ParquetField(Field field, Getter getter, boolean isRepeated) {
  private static final int DECIMAL_BITS = 128;
  private static final int MOST_DIGITS = 38;
  private static final int UNSIGNED_LONG_DIGITS = 20;

  private static final Set<LogicalTypeAnnotation> TEXTS =
      Set.of(
          LogicalTypeAnnotation.stringType(),
          LogicalTypeAnnotation.enumType(),
          LogicalTypeAnnotation.jsonType());

  /** Takes one repetition of the field at a position of a group. */
  interface Getter {
    @Nullable Object get(Group group, int position, int repetition);
  }

  static ParquetField of(Type type) {
    ParquetField one =
        type.isPrimitive() ? primitive(type.asPrimitiveType()) : group(type.asGroupType());
    return type.isRepetition(Type.Repetition.REPEATED) ? one.repeated(type.getName()) : one;
  }

  @Nullable Object valueIn(Group group, int position) {
    int count = group.getFieldRepetitionCount(position);
    if (!isRepeated) {
      return count == 0 ? null : getter.get(group, position, 0);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      elements.add(getter.get(group, position, i));
    }
    return elements;
  }

  private ParquetField repeated(String name) {
    return new ParquetField(FileColumn.listField(name, field), getter, true);
  }

  /** The value of a group that only wraps this field. */
  private ParquetField unwrapped(String name) {
    return new ParquetField(
        new Field(name, field.getFieldType(), field.getChildren()),
        (group, position, i) -> valueIn(group.getGroup(position, i), 0),
        false);
  }

  private static ParquetField group(GroupType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.listType().equals(logical)
        || LogicalTypeAnnotation.mapType().equals(logical)) {
      Type entry = type.getType(0);
      // Old writers repeat the element itself, in a group called array or ..._tuple.
      boolean wrapsElement =
          !entry.isPrimitive()
              && entry.asGroupType().getFieldCount() == 1
              && !entry.getName().matches("array|.*_tuple");
      ParquetField elements =
          wrapsElement
              ? of(entry.asGroupType().getType(0)).unwrapped("item").repeated("list")
              : of(entry);
      return elements.unwrapped(type.getName());
    }
    List<ParquetField> members = type.getFields().stream().map(ParquetField::of).toList();
    return new ParquetField(
        FileColumn.structField(type.getName(), members.stream().map(ParquetField::field).toList()),
        (group, position, i) -> {
          List<@Nullable Object> struct = new ArrayList<>();
          for (int member = 0; member < members.size(); member++) {
            struct.add(members.get(member).valueIn(group.getGroup(position, i), member));
          }
          return struct;
        },
        false);
  }

  private static ParquetField primitive(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical == null) {
      return physical(type);
    } else if (TEXTS.contains(logical)) {
      return leaf(type, MinorType.VARCHAR.getType(), Group::getString);
    } else if (logical.equals(LogicalTypeAnnotation.uuidType())) {
      return leaf(
          type,
          MinorType.VARCHAR.getType(),
          (group, position, i) -> type.stringifier().stringify(group.getBinary(position, i)));
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      return leaf(
          type,
          MinorType.DATEDAY.getType(),
          (group, position, i) -> LocalDate.ofEpochDay(group.getInteger(position, i)));
    } else if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
      ChronoUnit unit = ChronoUnit.valueOf(timestamp.getUnit().name());
      return leaf(
          type,
          unit == ChronoUnit.NANOS ? FileColumn.TIMESTAMP_NS : FileColumn.TIMESTAMP,
          (group, position, i) -> Instant.EPOCH.plus(group.getLong(position, i), unit));
    } else if (logical instanceof DecimalLogicalTypeAnnotation decimal
        && decimal.getPrecision() <= MOST_DIGITS) {
      return leaf(
          type,
          new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), DECIMAL_BITS),
          (group, position, i) ->
              new BigDecimal(unscaled(type, group, position, i), decimal.getScale()));
    } else if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer.isSigned() ? physical(type) : unsigned(type);
    } else if (logical.equals(LogicalTypeAnnotation.unknownType())) {
      return physical(type);
    }
    throw unsupported(type);
  }

  private static ParquetField physical(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> leaf(type, MinorType.BIT.getType(), Group::getBoolean);
      case INT32 -> leaf(type, MinorType.INT.getType(), Group::getInteger);
      case INT64 -> leaf(type, MinorType.BIGINT.getType(), Group::getLong);
      case FLOAT -> leaf(type, MinorType.FLOAT4.getType(), Group::getFloat);
      case DOUBLE -> leaf(type, MinorType.FLOAT8.getType(), Group::getDouble);
      case INT96 -> leaf(type, FileColumn.TIMESTAMP, ParquetField::sparkTimestamp);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> throw unsupported(type);
    };
  }

  private static ParquetField unsigned(PrimitiveType type) {
    return type.getPrimitiveTypeName() == PrimitiveTypeName.INT32
        ? leaf(
            type,
            MinorType.BIGINT.getType(),
            (group, position, i) -> Integer.toUnsignedLong(group.getInteger(position, i)))
        : leaf(
            type,
            new ArrowType.Decimal(UNSIGNED_LONG_DIGITS, 0, DECIMAL_BITS),
            (group, position, i) ->
                new BigDecimal(Long.toUnsignedString(group.getLong(position, i))));
  }

  private static BigInteger unscaled(PrimitiveType type, Group group, int position, int i) {
    return switch (type.getPrimitiveTypeName()) {
      case INT32 -> BigInteger.valueOf(group.getInteger(position, i));
      case INT64 -> BigInteger.valueOf(group.getLong(position, i));
      default -> new BigInteger(group.getBinary(position, i).getBytes());
    };
  }

  private static Instant sparkTimestamp(Group group, int position, int i) {
    NanoTime time = NanoTime.fromBinary(group.getInt96(position, i));
    return LocalDate.EPOCH
        .with(JulianFields.JULIAN_DAY, time.getJulianDay())
        .atStartOfDay()
        .plusNanos(time.getTimeOfDayNanos())
        .toInstant(ZoneOffset.UTC);
  }

  private static ParquetField leaf(Type type, ArrowType arrowType, Getter getter) {
    return new ParquetField(Field.nullable(type.getName(), arrowType), getter, false);
  }

  private static UnsupportedOperationException unsupported(PrimitiveType type) {
    return new UnsupportedOperationException(
        "the column %s is of the type %s, which is not read. Write it as text, or leave it out"
            .formatted(
                type.getName(),
                Objects.toString(
                    type.getLogicalTypeAnnotation(), type.getPrimitiveTypeName().name())));
  }
}
