package io.flatql.es.decode;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses dates by a mapping's {@code format}: the first of its alternatives that fits. */
public final class DateFormats {
  private static final String TIME = "HH:mm:ss";
  private static final Pattern EPOCH = Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?");

  /** A year, a month, a day and a time, each part optional from the right. */
  private static final Pattern ISO =
      Pattern.compile(
          "([+-]?\\d{1,9})(?:-(\\d\\d?)(?:-(\\d\\d?))?)?"
              + "(?:T(?:(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,9}))?)?)?(Z|[+-][\\d:]+|[A-Za-z][\\w/+:-]*)?)?)?");

  /** Built-in formats as patterns, in which {@code F} is a fraction and {@code X} a zone. */
  private static final Map<String, String> BUILT_IN = builtIn();

  private static final Map<List<String>, DateFormats> KNOWN = new ConcurrentHashMap<>();
  private static final int MOST_KNOWN = 1_000;

  private final List<Function<String, @Nullable Instant>> alternatives;

  private DateFormats(String format, Locale locale) {
    alternatives =
        Stream.of(format.replaceFirst("^8", "").split("\\|\\|"))
            .map(name -> alternative(name.strip(), locale))
            .toList();
  }

  /** The formats of a field. An empty locale is English. */
  public static DateFormats of(String format, String locale) {
    if (KNOWN.size() > MOST_KNOWN) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(
        List.of(format, locale),
        key ->
            new DateFormats(
                format,
                locale.isEmpty()
                    ? Locale.ENGLISH
                    : Locale.forLanguageTag(locale.replace('_', '-'))));
  }

  /** The instant, or null if no alternative fits. */
  public @Nullable Instant parse(String text) {
    for (Function<String, @Nullable Instant> alternative : alternatives) {
      try {
        Instant instant = alternative.apply(text);
        if (instant != null) {
          return instant;
        }
      } catch (DateTimeException | ArithmeticException outOfRange) {
        // A later alternative may still fit.
      }
    }
    return null;
  }

  private static Function<String, @Nullable Instant> alternative(String name, Locale locale) {
    String lenient = name.replaceFirst("^strict_", "");
    if (lenient.equals("epoch_millis") || lenient.equals("epoch_second")) {
      return text -> epoch(text, lenient.equals("epoch_millis") ? 3 : 0);
    }
    if (lenient.startsWith("date_optional_time") || name.equals("iso8601")) {
      return text -> iso(text, !name.equals("date_optional_time"));
    }
    String pattern = BUILT_IN.get(lenient);
    DateTimeFormatterBuilder builder =
        pattern == null
            ? new DateTimeFormatterBuilder().appendPattern(name)
            : builtIn(pattern, name.startsWith("strict_") || name.startsWith("basic_"));
    DateTimeFormatter formatter =
        builder.toFormatter(locale).withResolverStyle(ResolverStyle.STRICT);
    WeekFields weeks = pattern == null ? WeekFields.of(locale) : WeekFields.ISO;
    return text -> {
      ParsePosition position = new ParsePosition(0);
      boolean fits =
          formatter.parseUnresolved(text, position) != null && position.getIndex() == text.length();
      return fits ? resolve(formatter.parse(text), weeks) : null;
    };
  }

  private static @Nullable Instant epoch(String text, int digitsBelowSecond) {
    if (!EPOCH.matcher(text).matches()) {
      return null;
    }
    BigDecimal seconds = new BigDecimal(text).movePointLeft(digitsBelowSecond);
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValue());
  }

  private static @Nullable Instant iso(String text, boolean strict) {
    Matcher parts = ISO.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String year = parts.group(1);
    boolean signed = !Character.isDigit(year.charAt(0));
    if (strict
        && (signed
            ? year.length() < 5 || parts.group(2) == null && year.length() > 5
            : year.length() != 4)) {
      return null;
    }
    for (int group = 2; strict && group <= 6; group++) {
      if (parts.end(group) - parts.start(group) == 1) {
        return null;
      }
    }
    String fraction = Objects.requireNonNullElse(parts.group(7), "");
    int nanos =
        fraction.isEmpty() ? 0 : Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
    String zone = Objects.requireNonNullElse(parts.group(8), "Z");
    return LocalDateTime.of(
            Integer.parseInt(year),
            part(parts, 2, 1),
            part(parts, 3, 1),
            part(parts, 4, 0),
            part(parts, 5, 0),
            part(parts, 6, 0),
            nanos)
        .atZone(zone.equals("Z") ? ZoneOffset.UTC : ZoneId.of(zone))
        .toInstant();
  }

  private static int part(Matcher parts, int group, int absent) {
    return parts.start(group) < 0 ? absent : Integer.parseInt(parts.group(group));
  }

  /** Fills in what a format leaves out, from 1970-01-01T00:00Z. */
  private static Instant resolve(TemporalAccessor parsed, WeekFields weeks) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneId zone = parsed.query(TemporalQueries.zone());
    return (date == null ? partialDate(parsed, weeks) : date)
        .atTime(time == null ? LocalTime.MIDNIGHT : time)
        .atZone(zone == null ? ZoneOffset.UTC : zone)
        .toInstant();
  }

  private static LocalDate partialDate(TemporalAccessor parsed, WeekFields weeks) {
    if (parsed.isSupported(weeks.weekBasedYear())) {
      return LocalDate.of(parsed.get(weeks.weekBasedYear()), 6, 1)
          .with(weeks.weekOfWeekBasedYear(), field(parsed, weeks.weekOfWeekBasedYear(), 1))
          .with(weeks.dayOfWeek(), 1);
    }
    int year = field(parsed, ChronoField.YEAR, field(parsed, ChronoField.YEAR_OF_ERA, 1970));
    return parsed.isSupported(ChronoField.DAY_OF_YEAR)
        ? LocalDate.ofYearDay(year, parsed.get(ChronoField.DAY_OF_YEAR))
        : LocalDate.of(
            year,
            field(parsed, ChronoField.MONTH_OF_YEAR, 1),
            field(parsed, ChronoField.DAY_OF_MONTH, 1));
  }

  private static int field(TemporalAccessor parsed, TemporalField field, int absent) {
    return parsed.isSupported(field) ? (int) parsed.getLong(field) : absent;
  }

  private static DateTimeFormatterBuilder builtIn(String pattern, boolean fixedWidths) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
    Pattern.compile("([uMdDYweHms])\\1*|.")
        .matcher(pattern)
        .results()
        .forEach(token -> append(builder, token.group(), fixedWidths));
    return builder;
  }

  private static void append(DateTimeFormatterBuilder builder, String token, boolean fixedWidths) {
    TemporalField field =
        switch (token.charAt(0)) {
          case 'u' -> ChronoField.YEAR;
          case 'M' -> ChronoField.MONTH_OF_YEAR;
          case 'd' -> ChronoField.DAY_OF_MONTH;
          case 'D' -> ChronoField.DAY_OF_YEAR;
          case 'Y' -> WeekFields.ISO.weekBasedYear();
          case 'w' -> WeekFields.ISO.weekOfWeekBasedYear();
          case 'e' -> WeekFields.ISO.dayOfWeek();
          case 'H' -> ChronoField.HOUR_OF_DAY;
          case 'm' -> ChronoField.MINUTE_OF_HOUR;
          case 's' -> ChronoField.SECOND_OF_MINUTE;
          default -> null;
        };
    if (field != null && fixedWidths) {
      builder.appendValue(field, token.length());
    } else if (field != null) {
      builder.appendValue(field);
    } else if (token.equals("F")) {
      builder.optionalStart().appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true).optionalEnd();
    } else if (token.equals("X")) {
      builder.appendPattern("[XXX][XX][X][VV]");
    } else {
      builder.appendLiteral(token);
    }
  }

  private static Map<String, String> builtIn() {
    Map<String, String> formats = new HashMap<>();
    Map<String, String> dates =
        Map.of("date", "uuuu-MM-dd", "ordinal_date", "uuuu-DDD", "week_date", "YYYY-Www-e");
    for (String prefix : List.of("", "basic_")) {
      UnaryOperator<String> spelt =
          pattern -> prefix.isEmpty() ? pattern : pattern.replaceAll("[-:]", "");
      Map<String, String> times = new HashMap<>(Map.of("time", TIME, "t_time", "T" + TIME));
      dates.forEach(
          (name, date) -> {
            formats.put(prefix + name, spelt.apply(date));
            times.put(name + "_time", date + "T" + TIME);
          });
      times.forEach(
          (name, time) -> {
            formats.put(prefix + name, spelt.apply(time + "FX"));
            formats.put(prefix + name + "_no_millis", spelt.apply(time + "X"));
          });
    }
    Map.of(
            "hour",
            "HH",
            "hour_minute",
            "HH:mm",
            "hour_minute_second",
            TIME,
            "hour_minute_second_fraction",
            TIME + "F",
            "hour_minute_second_millis",
            TIME + "F")
        .forEach(
            (name, time) -> {
              formats.put(name, time);
              formats.put("date_" + name, "uuuu-MM-ddT" + time);
            });
    formats.putAll(
        Map.of(
            "year",
            "uuuu",
            "year_month",
            "uuuu-MM",
            "year_month_day",
            "uuuu-MM-dd",
            "weekyear",
            "YYYY",
            "weekyear_week",
            "YYYY-Www",
            "weekyear_week_day",
            "YYYY-Www-e"));
    return Map.copyOf(formats);
  }
}
