package io.flatql.es.mapping;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;

/** The mapping types that differ in how they are read or searched. */
public enum FieldType {
  KEYWORD,
  CONSTANT_KEYWORD,
  WILDCARD,
  TEXT,
  VERSION,
  /** Any other type that holds text, such as {@code pattern_text}. Only MATCH searches it. */
  OTHER_TEXT,
  BYTE,
  SHORT,
  INTEGER,
  LONG,
  UNSIGNED_LONG,
  HALF_FLOAT,
  FLOAT,
  DOUBLE,
  SCALED_FLOAT,
  BOOLEAN,
  DATE,
  DATE_NANOS,
  IP,
  NESTED,
  /** A plain object, read as a whole. */
  OBJECT,
  /** The whole {@code _source}. */
  DOCUMENT,
  /** A leaf of an array of objects, with a NULL wherever only the leaves beside it have a value. */
  ALIGNED_LEAF,
  /** The latitude of a geo point. The field has the point's name. */
  LATITUDE,
  LONGITUDE,
  FLATTENED,
  /** One key of a flattened field, such as {@code labels.env}. */
  FLATTENED_KEY,
  /** The relation of a parent/child field. */
  JOIN_NAME,
  /** The parent's id in a parent/child field. */
  JOIN_PARENT,
  /** Anything else. Its cell is its JSON text, arrays included. */
  OTHER,
  ID,
  INDEX,
  ROUTING,
  SCORE;

  private static final DecimalType UNSIGNED = new DecimalType(20, 0);

  static FieldType named(String mappingType) {
    return switch (mappingType) {
      case "keyword" -> KEYWORD;
      case "constant_keyword" -> CONSTANT_KEYWORD;
      case "wildcard" -> WILDCARD;
      case "text", "match_only_text", "search_as_you_type" -> TEXT;
      case "version" -> VERSION;
      case "pattern_text",
          "patterned_text",
          "semantic_text",
          "annotated_text",
          "counted_keyword",
          "icu_collation_keyword",
          "token_count" ->
          OTHER_TEXT;
      case "byte" -> BYTE;
      case "short" -> SHORT;
      case "integer" -> INTEGER;
      case "long" -> LONG;
      case "unsigned_long" -> UNSIGNED_LONG;
      case "half_float" -> HALF_FLOAT;
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      case "scaled_float" -> SCALED_FLOAT;
      case "boolean" -> BOOLEAN;
      case "date" -> DATE;
      case "date_nanos" -> DATE_NANOS;
      case "ip" -> IP;
      case "nested" -> NESTED;
      case "flattened" -> FLATTENED;
      default -> OTHER;
    };
  }

  /** The type of one value. A nested field's comes from its members instead. */
  public SqlType sqlType() {
    return switch (this) {
      case BYTE, SHORT, INTEGER -> ScalarType.INTEGER;
      case LONG -> ScalarType.BIGINT;
      case UNSIGNED_LONG -> UNSIGNED;
      case HALF_FLOAT, FLOAT, SCORE -> ScalarType.FLOAT;
      case DOUBLE, SCALED_FLOAT, LATITUDE, LONGITUDE -> ScalarType.DOUBLE;
      case BOOLEAN -> ScalarType.BOOLEAN;
      case DOCUMENT -> ScalarType.JSON;
      case DATE -> ScalarType.TIMESTAMP;
      case DATE_NANOS -> ScalarType.TIMESTAMP_NS;
      case IP -> ScalarType.IP;
      default -> ScalarType.VARCHAR;
    };
  }

  /** Whether the index has no entries that stand for the cells, so that no test is pushed. */
  public boolean isOpaque() {
    return switch (this) {
      case OTHER, OTHER_TEXT, OBJECT, DOCUMENT, ALIGNED_LEAF, LATITUDE, LONGITUDE -> true;
      default -> false;
    };
  }

  public boolean isCoordinate() {
    return this == LATITUDE || this == LONGITUDE;
  }

  public boolean isDate() {
    return this == DATE || this == DATE_NANOS;
  }

  /** Whether every hit carries the value beside its fields. */
  public boolean isMetadata() {
    return this == ID || this == INDEX || this == ROUTING || this == SCORE;
  }

  /** Whether an array in a field of this type makes its column a list of such values. */
  public boolean canBeList() {
    return switch (this) {
      case CONSTANT_KEYWORD,
          NESTED,
          DOCUMENT,
          ALIGNED_LEAF,
          FLATTENED,
          JOIN_NAME,
          JOIN_PARENT,
          OTHER ->
          false;
      default -> !isMetadata();
    };
  }
}
