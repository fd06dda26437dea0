package io.flatql.planner.type;

/**
 * The type of a column or an expression. {@code toString} gives its SQL spelling.
 *
 * <p>Outside vectors a value is a Java object: Boolean; Integer (TINYINT to INTEGER); Long; Float;
 * Double; BigDecimal at the type's scale; String (VARCHAR, JSON, IP and BLOB); LocalDate;
 * LocalTime; Instant (every kind of timestamp); {@link IntervalValue}; a List; an ordered Map
 * (STRUCT); or null.
 */
public sealed interface SqlType permits ScalarType, DecimalType, ListType, StructType {
  default boolean isInteger() {
    return this == ScalarType.TINYINT
        || this == ScalarType.SMALLINT
        || this == ScalarType.INTEGER
        || this == ScalarType.BIGINT;
  }

  default boolean isFloating() {
    return this == ScalarType.FLOAT || this == ScalarType.DOUBLE;
  }

  default boolean isNumeric() {
    return isInteger() || isFloating() || this instanceof DecimalType;
  }

  /** Whether a value is a String in Java, and is taken as its text wherever text is wanted. */
  default boolean isTextual() {
    return this == ScalarType.VARCHAR || this == ScalarType.JSON || this == ScalarType.IP;
  }

  default boolean isTimestamp() {
    return this == ScalarType.TIMESTAMP
        || this == ScalarType.TIMESTAMP_NS
        || this == ScalarType.WALL_CLOCK;
  }
}
