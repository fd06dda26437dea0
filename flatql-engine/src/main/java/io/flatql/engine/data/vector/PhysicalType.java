package io.flatql.engine.data.vector;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;

/**
 * How the values of a SQL type are laid out, which is the class of their vector. Keys, sorts, joins
 * and spills work on these alone, so a new SQL type needs only its line in {@link #of}, its Java
 * value in that vector, and its casts.
 */
public enum PhysicalType {
  LONG,
  DOUBLE,
  WIDE,
  TEXT,
  LIST,
  STRUCT;

  public static PhysicalType of(SqlType type) {
    if (type instanceof ScalarType scalar) {
      return switch (scalar) {
        case NULL, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT -> LONG;
        case DATE, TIME, TIMESTAMP, TIMESTAMP_NS, WALL_CLOCK -> LONG;
        case FLOAT, DOUBLE -> DOUBLE;
        case INTERVAL, IP -> WIDE;
        case VARCHAR, JSON, BLOB -> TEXT;
      };
    }
    if (type instanceof DecimalType decimal) {
      return decimal.fitsLong() ? LONG : WIDE;
    }
    return type instanceof ListType ? LIST : STRUCT;
  }
}
