package io.flatql.generated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Spells a value in one of the ways that its mapping accepts. */
final class Documents {
  static final String LOG_FORMAT = "dd/MMM/yyyy:HH:mm:ss.SSS Z";

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private Documents() {}

  static JsonNode spell(String value, ValueKind kind, String mapping, Dice dice) {
    if (kind == ValueKind.TIMESTAMP) {
      return time(Instant.parse(value), mapping, dice);
    }
    if (kind == ValueKind.TEXT || dice.oneIn(6)) {
      return JSON.textNode(value);
    }
    return switch (kind) {
      case BOOLEAN -> JSON.booleanNode(Boolean.parseBoolean(value));
      case INTEGER ->
          dice.oneIn(6)
              ? JSON.numberNode(Double.parseDouble(value + ".9"))
              : JSON.numberNode(Integer.parseInt(value));
      case BIGINT -> JSON.numberNode(Long.parseLong(value));
      default -> JSON.numberNode(Double.parseDouble(value));
    };
  }

  /** One of the spellings of NULL, other than leaving the field out. */
  static JsonNode nothing(String mapping, Dice dice) {
    if (mapping.contains("ignore_malformed") && dice.oneIn(2)) {
      return JSON.textNode("n/a");
    }
    return dice.pick(List.of(JSON.nullNode(), JSON.arrayNode(), JSON.arrayNode().addNull()));
  }

  private static JsonNode time(Instant instant, String mapping, Dice dice) {
    if (mapping.contains("epoch_millis")) {
      return JSON.numberNode(instant.toEpochMilli());
    }
    ZoneOffset offset = ZoneOffset.ofHours(dice.below(3));
    DateTimeFormatter format =
        mapping.contains(LOG_FORMAT)
            ? DateTimeFormatter.ofPattern(LOG_FORMAT, Locale.ENGLISH)
            : DateTimeFormatter.ISO_OFFSET_DATE_TIME;
    return JSON.textNode(format.format(instant.atOffset(offset)));
  }
}
