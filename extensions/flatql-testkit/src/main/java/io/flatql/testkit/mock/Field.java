package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A mapped field, which turns the values of documents and of queries into terms that compare as
 * they do in Elasticsearch.
 *
 * @param path where its values are in the source
 */
record Field(String path, JsonNode definition) {
  private static final int HALF_FLOAT_FRACTION_BITS = 10;
  private static final int HALF_FLOAT_LEAST_EXPONENT = -14;
  private static final int NANOS_PER_MILLI_DIGITS = 6;

  /** A full stop or an apostrophe joins two letters or two digits, and a comma two digits. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?:[\\p{L}\\p{M}\\p{N}_]|(?<=\\p{L})[.'\u2019](?=\\p{L})|(?<=\\p{N})[.,'](?=\\p{N}))++");

  /** A number, or else a string that sorts by code point. */
  record Term(BigDecimal number, String text) implements Comparable<Term> {
    static Term of(BigDecimal number) {
      return new Term(number, "");
    }

    static Term of(String text) {
      return new Term(BigDecimal.ZERO, text);
    }

    @Override
    public int compareTo(Term other) {
      int order = number.compareTo(other.number);
      return order != 0
          ? order
          : Arrays.compare(text.codePoints().toArray(), other.text.codePoints().toArray());
    }
  }

  boolean isText() {
    return type().equals("text") || type().equals("match_only_text");
  }

  /** The words of a text in lower case, as the standard analyzer finds them in Western scripts. */
  Set<String> words(String text) {
    if (!definition.path("analyzer").asText("standard").equals("standard")) {
      throw ErrorReplyException.unsupported("the analyzer of [" + path + "]");
    }
    return WORD.matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  boolean existsIn(Document document) {
    return !type().equals("object") && !terms(document).isEmpty();
  }

  /** The terms of a document, without its malformed values. */
  List<Term> terms(Document document) {
    return Json.valuesAt(document.source(), path).stream()
        .flatMap(value -> indexed(value).stream())
        .toList();
  }

  /**
   * The term for a value in a query.
   *
   * @param format that of the query's dates, or an empty string for the field's own
   * @param roundUp whether a date without a time stands for the last moment of the day
   */
  Term queried(JsonNode value, String format, boolean roundUp) {
    if (type().equals("text")) {
      throw ErrorReplyException.unsupported("a query on the text field [" + path + "]");
    }
    try {
      if (isDate()) {
        String own = value.isNumber() ? "epoch_millis" : definition.path("format").asText("");
        return date(value, format.isEmpty() ? own : format, roundUp);
      }
      return isInteger() ? Term.of(new BigDecimal(value.asText())) : term(value);
    } catch (IllegalArgumentException e) {
      throw ErrorReplyException.invalid("cannot compare [" + path + "] with " + value);
    }
  }

  private Optional<Term> indexed(JsonNode value) {
    try {
      return Optional.of(term(value));
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  private Term term(JsonNode value) {
    String text = value.asText();
    if (isDate()) {
      return date(value, definition.path("format").asText(""), false);
    }
    if (isInteger()) {
      return Term.of(new BigDecimal(text.strip()).setScale(0, RoundingMode.DOWN));
    }
    return switch (type()) {
      case "double" -> number(Double.parseDouble(text));
      case "float" -> number(Float.parseFloat(text));
      case "half_float" -> number(toHalfFloat(Float.parseFloat(text)));
      case "scaled_float" -> {
        double factor = definition.path("scaling_factor").asDouble();
        yield number(Math.round(Double.parseDouble(text) * factor) / factor);
      }
      case "boolean" -> Term.of(text.isEmpty() ? "false" : text);
      default -> Term.of(text);
    };
  }

  private Term date(JsonNode value, String formats, boolean roundUp) {
    BigDecimal millis = Dates.toEpochMillis(value.asText(), formats, roundUp);
    int digits = type().equals("date") ? 0 : NANOS_PER_MILLI_DIGITS;
    return Term.of(millis.setScale(digits, RoundingMode.FLOOR));
  }

  private static Term number(double value) {
    // An infinite bound is past every value that a document can have.
    return Term.of(
        Double.isInfinite(value)
            ? BigDecimal.valueOf(Math.signum(value)).scaleByPowerOfTen(Short.MAX_VALUE)
            : BigDecimal.valueOf(value));
  }

  private static double toHalfFloat(float value) {
    int exponent = Math.max(Math.getExponent(value), HALF_FLOAT_LEAST_EXPONENT);
    double step = Math.scalb(1.0, exponent - HALF_FLOAT_FRACTION_BITS);
    return Math.rint(value / step) * step;
  }

  private boolean isDate() {
    return type().equals("date") || type().equals("date_nanos");
  }

  private boolean isInteger() {
    return List.of("byte", "short", "integer", "long", "unsigned_long").contains(type());
  }

  private String type() {
    return definition.path("type").asText("object");
  }
}
