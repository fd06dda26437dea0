package io.flatql.generated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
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
    if (kind == ValueKind.ADDRESS) {
      String longForm =
          value.contains(":") ? value.replace("db8::", "0DB8:0::") : "::ffff:" + value;
      return JSON.textNode(dice.oneIn(4) ? longForm : value);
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
    if (mapping.contains("epoch_second")) {
      BigDecimal seconds = BigDecimal.valueOf(instant.toEpochMilli(), 3);
      return JSON.textNode(seconds.stripTrailingZeros().toPlainString());
    }
    if (mapping.contains("yyyy-MM-dd HH")) {
      return JSON.textNode(print("yyyy-MM-dd HH:mm:ss.SSS", instant.atOffset(ZoneOffset.UTC)));
    }
    ZoneOffset offset = ZoneOffset.ofHours(dice.below(3));
    OffsetDateTime time = instant.atOffset(offset);
    if (mapping.contains("basic_date_time")) {
      return JSON.textNode(print("yyyyMMdd'T'HHmmss.SSSZ", time));
    }
    return JSON.textNode(
        mapping.contains(LOG_FORMAT)
            ? print(LOG_FORMAT, time)
            : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time));
  }

  private static String print(String pattern, OffsetDateTime time) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
  }
}
