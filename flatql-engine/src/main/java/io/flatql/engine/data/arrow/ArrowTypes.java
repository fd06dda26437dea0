package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Which Arrow type stands for which SQL type. */
public final class ArrowTypes {
  private static final String ZONE = "UTC";
  private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

  private ArrowTypes() {}

  public static Schema schema(List<String> names, List<SqlType> types) {
    return new Schema(
        IntStream.range(0, names.size())
            .mapToObj(i -> field(names.get(i), types.get(i), ArrowTypes::logical))
            .toList());
  }

  /** The SQL types that a schema's columns are read as. A type with no counterpart is refused. */
  public static List<SqlType> sqlTypes(Schema schema, @Nullable DictionaryProvider dictionaries) {
    return Items.map(schema.getFields(), field -> sqlType(field, dictionaries));
  }

  /** Fields that hold each type exactly as its vector does, so that copying is all it takes. */
  static List<Field> storageFields(List<SqlType> types) {
    return Items.map(types, type -> field("", type, ArrowTypes::storage));
  }

  static FieldVector dictionary(Field field, @Nullable DictionaryProvider dictionaries) {
    Dictionary dictionary =
        dictionaries == null ? null : dictionaries.lookup(field.getDictionary().getId());
    if (dictionary == null) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE,
          "The Arrow column \"%s\" is dictionary-encoded, but its dictionary was not given"
              .formatted(field.getName()));
    }
    return dictionary.getVector();
  }

  private static Field field(String name, SqlType type, Function<SqlType, ArrowType> leaves) {
    if (type instanceof ListType list) {
      return new Field(
          name,
          FieldType.nullable(ArrowType.List.INSTANCE),
          List.of(field("item", list.element(), leaves)));
    }
    if (type instanceof StructType struct) {
      List<Field> members =
          Items.map(struct.fields(), member -> field(member.name(), member.type(), leaves));
      return new Field(name, FieldType.nullable(ArrowType.Struct.INSTANCE), members);
    }
    return Field.nullable(name, leaves.apply(type));
  }

  private static ArrowType storage(SqlType type) {
    if (WideVector.holds(type)) {
      return new ArrowType.FixedSizeBinary(2 * Long.BYTES);
    }
    if (type == ScalarType.BLOB) {
      return ArrowType.Binary.INSTANCE;
    }
    if (LongVector.holds(type)) {
      return logical(ScalarType.BIGINT);
    }
    return logical(type.isFloating() ? ScalarType.DOUBLE : type);
  }

  private static ArrowType logical(SqlType type) {
    if (type instanceof DecimalType decimal) {
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 2 * Long.SIZE);
    }
    return switch ((ScalarType) type) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
      case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
      case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
      case BIGINT -> new ArrowType.Int(Long.SIZE, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case VARCHAR, JSON, IP, BLOB -> ArrowType.Utf8.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP, WALL_CLOCK -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, ZONE);
      case TIMESTAMP_NS -> new ArrowType.Timestamp(TimeUnit.NANOSECOND, ZONE);
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
    };
  }

  static SqlType sqlType(Field field, @Nullable DictionaryProvider dictionaries) {
    if (field.getDictionary() != null) {
      return sqlType(dictionary(field, dictionaries).getField(), dictionaries);
    }
    ArrowType type = field.getType();
    return switch (type.getTypeID()) {
      case Null -> ScalarType.NULL;
      case Bool -> ScalarType.BOOLEAN;
      case Int -> integerType((ArrowType.Int) type);
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
              ? ScalarType.DOUBLE
              : ScalarType.FLOAT;
      case Decimal -> decimalType(field, (ArrowType.Decimal) type);
      case Utf8, LargeUtf8, Utf8View -> ScalarType.VARCHAR;
      case Date -> ScalarType.DATE;
      case Time -> ScalarType.TIME;
      case Timestamp ->
          ((ArrowType.Timestamp) type).getUnit() == TimeUnit.NANOSECOND
              ? ScalarType.TIMESTAMP_NS
              : ScalarType.TIMESTAMP;
      case Interval, Duration -> ScalarType.INTERVAL;
      case List, LargeList, FixedSizeList, Map ->
          new ListType(sqlType(field.getChildren().get(0), dictionaries));
      case Struct ->
          new StructType(
              Items.map(
                  field.getChildren(),
                  member -> new StructType.Field(member.getName(), sqlType(member, dictionaries))));
      default -> throw unsupported(field);
    };
  }

  private static SqlType integerType(ArrowType.Int type) {
    return switch (type.getIsSigned() ? type.getBitWidth() : 2 * type.getBitWidth()) {
      case Byte.SIZE -> ScalarType.TINYINT;
      case Short.SIZE -> ScalarType.SMALLINT;
      case Integer.SIZE -> ScalarType.INTEGER;
      case Long.SIZE -> ScalarType.BIGINT;
      default -> UNSIGNED_LONG;
    };
  }

  private static SqlType decimalType(Field field, ArrowType.Decimal type) {
    if (type.getPrecision() > DecimalType.MAX_PRECISION
        || type.getScale() < 0
        || type.getScale() > type.getPrecision()) {
      throw unsupported(field);
    }
    return new DecimalType(type.getPrecision(), type.getScale());
  }

  private static QueryException unsupported(Field field) {
    return new QueryException(
        ErrorCode.UNSUPPORTED,
        "The Arrow column \"%s\" has the type %s, which no SQL type here can hold; convert it or leave it out"
            .formatted(field.getName(), field.getType()));
  }
}
