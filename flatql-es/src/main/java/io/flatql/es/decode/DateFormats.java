package io.flatql.es.decode;

import io.flatql.planner.type.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Format;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses dates by a mapping's {@code format}: the first of its alternatives that fits. */
final class DateFormats {
  private static final Pattern EPOCH = Pattern.compile("-?\\d{1,19}(\\.\\d*)?");
  private static final int NANO_DIGITS = 9;

  /** The formats that accept all that {@link IsoDates} does. */
  private static final Set<String> OPTIONAL_TIMES =
      Set.of(
          "iso8601",
          "date_optional_time",
          "strict_date_optional_time",
          "strict_date_optional_time_nanos");

  private static final Map<List<String>, DateFormats> KNOWN = new ConcurrentHashMap<>();
  private static final int MOST_KNOWN = 1_000;

  private interface Parser {
    @Nullable Instant parse(String text);
  }

  private final List<Parser> alternatives;

  private DateFormats(String format, Locale locale) {
    alternatives =
        Stream.of(format.replaceFirst("^8", "").split("\\|\\|"))
            .flatMap(name -> parsers(name.trim(), locale))
            .toList();
  }

  /** The formats of a field. An empty locale is English. */
  static DateFormats of(String format, String locale) {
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
  @Nullable Instant parse(String text) {
    try {
      for (Parser alternative : alternatives) {
        Instant instant = alternative.parse(text);
        if (instant != null) {
          return instant;
        }
      }
    } catch (DateTimeException | ArithmeticException noSuchDay) {
      // Elasticsearch stops at the first alternative that fits, even if it names no real day.
    }
    return null;
  }

  private static Stream<Parser> parsers(String name, Locale locale) {
    if (name.equals("epoch_millis") || name.equals("epoch_second")) {
      int digitsBelowSecond = name.equals("epoch_millis") ? 3 : 0;
      return Stream.of(text -> epoch(text, digitsBelowSecond));
    }
    List<DateTimeFormatter> builtIn = BuiltInDates.formatters(snakeCase(name));
    if (builtIn.isEmpty()) {
      DateTimeFormatter custom =
          DateTimeFormatter.ofPattern(name, locale).withResolverStyle(ResolverStyle.STRICT);
      return Stream.of(parser(custom, WeekFields.of(locale), false));
    }
    Stream<Parser> spellings =
        builtIn.stream()
            .map(
                formatter ->
                    parser(
                        formatter,
                        WeekFields.ISO,
                        name.startsWith("strict") || name.equals("iso8601")));
    return OPTIONAL_TIMES.contains(snakeCase(name))
        ? Stream.concat(Stream.<Parser>of(IsoDates::parse), spellings)
        : spellings;
  }

  /** An index from version 7 may name a built-in format in camel case. */
  private static String snakeCase(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }

  private static Parser parser(
      DateTimeFormatter formatter, WeekFields weeks, boolean prefersOffset) {
    // As a Format it reports a mismatch without the cost of an exception.
    Format format = formatter.toFormat();
    return text -> {
      ParsePosition position = new ParsePosition(0);
      return format.parseObject(text, position) instanceof TemporalAccessor parsed
              && position.getIndex() == text.length()
          ? resolve(parsed, weeks, prefersOffset)
          : null;
    };
  }

  private static @Nullable Instant epoch(String text, int digitsBelowSecond) {
    if (isWholeNumber(text)) {
      long count = Long.parseLong(text);
      return digitsBelowSecond == 0 ? Instant.ofEpochSecond(count) : Instant.ofEpochMilli(count);
    }
    if (!EPOCH.matcher(text).matches()) {
      return null;
    }
    BigDecimal seconds = new BigDecimal(text).movePointLeft(digitsBelowSecond);
    if (seconds.scale() > NANO_DIGITS) {
      return null;
    }
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(NANO_DIGITS).longValue());
  }

  private static boolean isWholeNumber(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= DecimalType.MAX_LONG_PRECISION;
  }

  /** Fills in what a format leaves out, from 1970-01-01T00:00Z. */
  private static Instant resolve(TemporalAccessor parsed, WeekFields weeks, boolean prefersOffset) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    // Given a zone and an offset, the zone decides. Only the strict formats honour UTC+0100.
    ZoneId zone =
        parsed.query(
            prefersOffset && parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? ZoneOffset::from
                : TemporalQueries.zone());
    return (date == null ? partialDate(parsed, time != null, weeks) : date)
        .atTime(time == null ? LocalTime.MIDNIGHT : time)
        .atZone(zone == null ? ZoneOffset.UTC : zone)
        .toInstant();
  }

  /** The day that Elasticsearch makes of fields which Java does not resolve to one. */
  private static LocalDate partialDate(TemporalAccessor parsed, boolean hasTime, WeekFields weeks) {
    boolean hasYear =
        parsed.isSupported(ChronoField.YEAR) || parsed.isSupported(ChronoField.YEAR_OF_ERA);
    boolean hasMonth = parsed.isSupported(ChronoField.MONTH_OF_YEAR);
    int year = field(parsed, ChronoField.YEAR, field(parsed, ChronoField.YEAR_OF_ERA, 1970));
    boolean hasDay = hasYear && hasMonth && parsed.isSupported(ChronoField.DAY_OF_MONTH);
    if (!hasDay && hasYear && parsed.isSupported(ChronoField.DAY_OF_YEAR)) {
      return LocalDate.ofYearDay(year, parsed.get(ChronoField.DAY_OF_YEAR));
    }
    if (!hasDay && (hasTime || !hasYear) && parsed.isSupported(weeks.weekBasedYear())) {
      return LocalDate.EPOCH
          .with(weeks.weekBasedYear(), parsed.get(weeks.weekBasedYear()))
          .with(weeks.weekOfWeekBasedYear(), field(parsed, weeks.weekOfWeekBasedYear(), 1))
          .with(weeks.dayOfWeek(), 1);
    }
    if (hasMonth) {
      int month = field(parsed, ChronoField.MONTH_OF_YEAR, 1);
      return LocalDate.of(year, month, field(parsed, ChronoField.DAY_OF_MONTH, 1));
    }
    if (!hasTime && !hasYear) {
      throw new DateTimeException("Neither a year, a month nor a time");
    }
    // Without a month the day is dropped, and beside a time the year is too.
    return hasTime ? LocalDate.EPOCH : LocalDate.ofYearDay(year, 1);
  }

  private static int field(TemporalAccessor parsed, TemporalField field, int absent) {
    return parsed.isSupported(field) ? Math.toIntExact(parsed.getLong(field)) : absent;
  }
}
