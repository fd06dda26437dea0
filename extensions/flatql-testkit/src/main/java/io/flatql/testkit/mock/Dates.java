package io.flatql.testkit.mock;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads dates in the epoch formats, in the named ISO formats and in custom patterns. */
final class Dates {
  private static final String DEFAULT_FORMATS = "strict_date_optional_time||epoch_millis";
  private static final Pattern ISO_NAME = Pattern.compile("(strict_)?(date|year_month)\\w*");
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(T.*)?");
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu[-MM[-dd['T'HH[:mm[:ss[")
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .appendPattern("]]][XXX][X]]]]")
          .toFormatter(Locale.ROOT);

  private Dates() {}

  static boolean looksLikeDate(String text) {
    return DAY.matcher(text).matches() && parse(text, "date", false).isPresent();
  }

  /** Reads the text by the first of the formats, which {@code ||} separates, that fits it. */
  static BigDecimal toEpochMillis(String text, String formats, boolean roundUp) {
    for (String format : (formats.isEmpty() ? DEFAULT_FORMATS : formats).split("\\|\\|")) {
      Optional<BigDecimal> millis = parse(text, format, roundUp);
      if (millis.isPresent()) {
        return millis.get();
      }
    }
    throw new IllegalArgumentException("Not a date: " + text);
  }

  private static Optional<BigDecimal> parse(String text, String format, boolean roundUp) {
    try {
      return Optional.of(
          switch (format) {
            case "epoch_millis" -> new BigDecimal(text);
            case "epoch_second" -> new BigDecimal(text).movePointRight(3);
            default -> toEpochMillis(formatter(format).parse(text), roundUp);
          });
    } catch (DateTimeException | NumberFormatException otherFormat) {
      return Optional.empty();
    }
  }

  private static DateTimeFormatter formatter(String format) {
    try {
      return ISO_NAME.matcher(format).matches()
          ? ISO
          : DateTimeFormatter.ofPattern(format, Locale.ENGLISH);
    } catch (IllegalArgumentException e) {
      throw ErrorReplyException.unsupported("the date format [" + format + "]");
    }
  }

  private static BigDecimal toEpochMillis(TemporalAccessor parsed, boolean roundUp) {
    LocalDate day =
        LocalDate.of(
            get(parsed, ChronoField.YEAR, LocalDate.EPOCH.getYear()),
            get(parsed, ChronoField.MONTH_OF_YEAR, 1),
            get(parsed, ChronoField.DAY_OF_MONTH, 1));
    LocalTime time =
        Objects.requireNonNullElse(
            parsed.query(TemporalQueries.localTime()), roundUp ? LocalTime.MAX : LocalTime.MIN);
    ZoneId zone = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
    Instant instant = ZonedDateTime.of(day, time, zone).toInstant();
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9))
        .movePointRight(3);
  }

  private static int get(TemporalAccessor parsed, ChronoField field, int absent) {
    return parsed.isSupported(field) ? parsed.get(field) : absent;
  }
}
