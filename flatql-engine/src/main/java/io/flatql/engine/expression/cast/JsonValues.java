package io.flatql.engine.expression.cast;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Reads the text of JSON values, as leniently as DuckDB does. */
public final class JsonValues {
  private static final ObjectReader READER =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build()
          .readerFor(JsonNode.class);

  private JsonValues() {}

  public static JsonNode parse(String text) {
    try {
      return READER.readValue(text);
    } catch (JsonProcessingException e) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE, "Malformed JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** The value as plain text, a string without its quotes, or null for a JSON null. */
  public static @Nullable String plainText(JsonNode value) {
    if (value.isMissingNode() || value.isNull()) {
      return null;
    }
    if (value.isDouble()) {
      return ValueText.format(value.doubleValue(), ScalarType.DOUBLE);
    }
    return value.isTextual() ? value.textValue() : value.toString();
  }

  /** A Java value of a SQL type as JSON, in which a VARCHAR is a string. */
  public static String write(@Nullable Object value, SqlType type) {
    return JsonCasts.write(value, type);
  }

  /** What a path finds where there is no value. */
  static JsonNode absent() {
    return READER.missingNode();
  }

  public static boolean isValid(String text) {
    try {
      return READER.readValue(text) != null;
    } catch (JsonProcessingException malformed) {
      return false;
    }
  }
}
