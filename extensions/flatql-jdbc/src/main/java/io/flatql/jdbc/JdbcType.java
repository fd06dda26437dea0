package io.flatql.jdbc;

import io.flatql.ColumnType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type as JDBC describes it.
 *
 * @param precision the most digits or characters that a value has, or 0 where that has no meaning
 * @param element the type of an array's elements
 */
record JdbcType(JDBCType code, String name, int precision, int scale, @Nullable JdbcType element) {
  private static final int UNBOUNDED = Integer.MAX_VALUE;
  private static final int TIMESTAMP_WITHOUT_FRACTION = "2000-01-01 00:00:00.".length();

  static JdbcType of(ColumnType type) {
    JdbcType widest = of(type.kind());
    int precision =
        switch (type.kind()) {
          case DECIMAL -> type.precision();
          case TIMESTAMP -> TIMESTAMP_WITHOUT_FRACTION + type.scale();
          default -> widest.precision();
        };
    return new JdbcType(
        widest.code(),
        type.kind() == ColumnType.Kind.DECIMAL ? widest.name() : type.toString(),
        precision,
        type.scale(),
        type.element().map(JdbcType::of).orElse(null));
  }

  /** The widest type of a family. */
  static JdbcType of(ColumnType.Kind kind) {
    return switch (kind) {
      case NULL -> of(kind, JDBCType.NULL, 0);
      case BOOLEAN -> of(kind, JDBCType.BOOLEAN, 1);
      case TINYINT -> of(kind, JDBCType.TINYINT, 3);
      case SMALLINT -> of(kind, JDBCType.SMALLINT, 5);
      case INTEGER -> of(kind, JDBCType.INTEGER, 10);
      case BIGINT -> of(kind, JDBCType.BIGINT, 19);
      case FLOAT -> of(kind, JDBCType.REAL, 9);
      case DOUBLE -> of(kind, JDBCType.DOUBLE, 17);
      case DECIMAL -> new JdbcType(JDBCType.DECIMAL, kind.name(), 38, 38, null);
      case VARCHAR -> of(kind, JDBCType.VARCHAR, UNBOUNDED);
      case TIME -> new JdbcType(JDBCType.TIME, kind.name(), 15, 6, null);
      case DATE -> of(kind, JDBCType.DATE, 10);
      case TIMESTAMP -> new JdbcType(JDBCType.TIMESTAMP, kind.name(), 29, 9, null);
      case INTERVAL -> of(kind, JDBCType.OTHER, 0);
      case LIST -> of(kind, JDBCType.ARRAY, 0);
      // JDBC's STRUCT would promise a java.sql.Struct, which has no member names.
      case STRUCT -> of(kind, JDBCType.JAVA_OBJECT, 0);
    };
  }

  private static JdbcType of(ColumnType.Kind kind, JDBCType code, int precision) {
    return new JdbcType(code, kind.name(), precision, 0, null);
  }

  /** The type that a caller names; an unknown name stands for any type. */
  static JdbcType named(String name) {
    return Stream.of(ColumnType.Kind.values())
        .map(JdbcType::of)
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseGet(() -> new JdbcType(JDBCType.OTHER, name, 0, 0, null));
  }

  int number() {
    return code.getVendorTypeNumber();
  }

  boolean isNumeric() {
    return Number.class.isAssignableFrom(javaType());
  }

  /** The class of what {@link ResultSet#getObject(int)} gives. */
  Class<?> javaType() {
    return javaType(code);
  }

  static Class<?> javaType(JDBCType code) {
    return switch (code) {
      case BOOLEAN, BIT -> Boolean.class;
      case TINYINT, SMALLINT, INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case REAL -> Float.class;
      case DOUBLE, FLOAT -> Double.class;
      case DECIMAL, NUMERIC -> BigDecimal.class;
      case VARCHAR, CHAR, LONGVARCHAR, NVARCHAR, NCHAR, LONGNVARCHAR -> String.class;
      case DATE -> Date.class;
      case TIME -> Time.class;
      case TIMESTAMP -> Timestamp.class;
      case ARRAY -> Array.class;
      case JAVA_OBJECT -> Map.class;
      default -> Object.class;
    };
  }

  /** A value of FlatQL's as the class that JDBC has for this type. */
  @Nullable Object present(@Nullable Object value) throws SQLException {
    if (value == null) {
      return null;
    }
    if (element != null) {
      return new JdbcArray(element, (List<?>) value);
    }
    return switch (code) {
      case TIME -> JdbcValues.convert(value, Time.class);
      case DATE -> JdbcValues.convert(value, Date.class);
      case TIMESTAMP -> JdbcValues.convert(value, Timestamp.class);
      default -> value;
    };
  }
}
