package io.flatql.es.decode;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Elasticsearch's named date formats. Each must also refuse what Elasticsearch refuses, since a
 * refused value goes to the next alternative or, under {@code ignore_malformed}, is NULL.
 *
 * <p>They are written as templates, in which one letter stands for a whole field:
 *
 * <ul>
 *   <li>{@code u}, {@code U}, {@code y} and {@code n} for years of different widths
 *   <li>{@code M d D H m s} as in Java's patterns, and {@code Y w e} for the parts of a week date
 *   <li>{@code F}, {@code L} and {@code C} for a fraction: any, milliseconds, or after a comma
 *   <li>{@code V} for a zone, {@code O} and {@code P} for an offset without and with a colon, and
 *       {@code Z} for either {@code V} or {@code O}
 * </ul>
 */
final class BuiltInDates {
  private static final String DATE = "u[-M[-d]]";
  private static final int NANO_DIGITS = 9;

  /** The formats in which Elasticsearch lets 24:00 or a day past the month's end roll over. */
  private static final Set<String> FORGIVING =
      Set.of(
          "strict_date_hour",
          "strict_date_hour_minute",
          "strict_date_hour_minute_second",
          "strict_hour",
          "strict_hour_minute");

  private static final Map<String, List<String>> TEMPLATES = new HashMap<>();

  static {
    define("iso8601", DATE + "[T[H[:m[:s[F][C]]]][V][O]]");
    define("date_optional_time", DATE + "[T[H[:m[:s][F][C][V][O]]]]");
    define("strict_date_optional_time", DATE + "[T[H[:m[:s[F][C]]][V][O]]]");
    define("strict_date_optional_time_nanos", DATE + "[TH:m:s[F][C][V][O]]");
    define("date_time", DATE + "TH:m[:sF]P", DATE + "TH:m[:sF]O");
    define("strict_date_time", DATE + "TH:m:s[F]Z", DATE + "TH:m:s[F]VO");
    define("date_time_no_millis", DATE + "TH:m[:s][Z]");
    define("strict_date_time_no_millis", DATE + "TH:m:sZ", DATE + "TH:m:sVO");

    pair("date", DATE, "U-M-d");
    pair("date_hour", DATE + "TH", "U-M-dTH");
    pair("date_hour_minute", DATE + "TH:m", "U-M-dTH:m");
    pair("date_hour_minute_second", DATE + "TH:m:s", "U-M-dTH:m:s");
    pair("date_hour_minute_second_millis", DATE + "TH:m:sL", DATE + "TH:m:sF");
    both("date_hour_minute_second_fraction", DATE + "TH:m:sF");
    pair("year", "n", "u");
    pair("year_month", "n-M", "u-M");
    pair("year_month_day", "n-M-d", DATE);

    both("hour", "H");
    both("hour_minute", "H:m");
    both("hour_minute_second", "H:m:s");
    both("hour_minute_second_fraction", "H:m:sF");
    pair("hour_minute_second_millis", "H:m:sL", "H:m:sF");
    both("time", "H:m:sFZ");
    both("time_no_millis", "H:m:sZ");
    both("t_time", "TH:m:sFZ");
    both("t_time_no_millis", "TH:m:sZ");

    pair("ordinal_date", "U-D", "u-D");
    pair("ordinal_date_time", "U-DTH:m[:sF]Z", "u-DTH:m[:sF]Z");
    pair("ordinal_date_time_no_millis", "U-DTH:m:sZ", "u-DTH:m:sZ");

    both("weekyear", "Y");
    both("weekyear_week", "Y-Ww");
    both("weekyear_week_day", "Y-Ww-e");
    both("week_date", "Y-Ww-e");
    both("week_date_time", "Y-Ww-eTH:m:sFZ");
    both("week_date_time_no_millis", "Y-Ww-eTH:m:sZ");

    define("basic_date", "yMd");
    define("basic_date_time", "uMdTHmsFZ");
    define("basic_date_time_no_millis", "uMdTHmsZ");
    define("basic_ordinal_date", "UD");
    define("basic_ordinal_date_time", "UDTHmsFZ");
    define("basic_ordinal_date_time_no_millis", "UDTHmsZ");
    define("basic_time", "HmsFZ");
    define("basic_time_no_millis", "HmsZ");
    define("basic_t_time", "THmsFZ");
    define("basic_t_time_no_millis", "THmsZ");
    both("basic_week_date", "YWwe");
    both("basic_week_date_time", "YWweTHmsFZ");
    both("basic_week_date_time_no_millis", "YWweTHmsZ");
  }

  private BuiltInDates() {}

  static Set<String> names() {
    return TEMPLATES.keySet();
  }

  /** The spellings that a format accepts; none if it is not a built-in one. */
  static List<DateTimeFormatter> formatters(String name) {
    boolean fixedWidths =
        name.startsWith("strict_") || name.startsWith("basic_") || name.equals("iso8601");
    return TEMPLATES.getOrDefault(name, List.of()).stream()
        .flatMap(template -> Stream.of(template.replace('Z', 'V'), template.replace('Z', 'O')))
        .distinct()
        .map(template -> compile(template, fixedWidths && !name.equals("basic_date")))
        .map(formatter -> formatter.withResolverStyle(resolverStyle(name)))
        .toList();
  }

  private static ResolverStyle resolverStyle(String name) {
    if (name.equals("strict_date")) {
      return ResolverStyle.LENIENT;
    }
    return FORGIVING.contains(name) ? ResolverStyle.SMART : ResolverStyle.STRICT;
  }

  private static DateTimeFormatter compile(String template, boolean fixedWidths) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
    template.chars().forEach(letter -> append(builder, (char) letter, fixedWidths));
    return builder.toFormatter(Locale.ROOT);
  }

  private static DateTimeFormatterBuilder append(
      DateTimeFormatterBuilder builder, char letter, boolean fixed) {
    return switch (letter) {
      case 'u' ->
          fixed
              ? builder.appendValue(ChronoField.YEAR, 4, 4, SignStyle.EXCEEDS_PAD)
              : builder.appendValue(ChronoField.YEAR, 1, 9, SignStyle.NORMAL);
      case 'U' -> builder.appendValue(ChronoField.YEAR, 4, 10, SignStyle.EXCEEDS_PAD);
      case 'y' -> builder.appendValue(ChronoField.YEAR, 1, 4, SignStyle.NORMAL);
      case 'n' -> builder.appendValue(ChronoField.YEAR);
      case 'Y' ->
          fixed
              ? builder.appendValue(WeekFields.ISO.weekBasedYear(), 4, 10, SignStyle.EXCEEDS_PAD)
              : builder.appendValue(WeekFields.ISO.weekBasedYear());
      case 'M' -> number(builder, ChronoField.MONTH_OF_YEAR, 2, fixed);
      case 'd' -> number(builder, ChronoField.DAY_OF_MONTH, 2, fixed);
      case 'D' -> number(builder, ChronoField.DAY_OF_YEAR, 3, fixed);
      case 'w' -> number(builder, WeekFields.ISO.weekOfWeekBasedYear(), 2, fixed);
      case 'e' -> number(builder, WeekFields.ISO.dayOfWeek(), 1, fixed);
      case 'H' -> number(builder, ChronoField.HOUR_OF_DAY, 2, fixed);
      case 'm' -> number(builder, ChronoField.MINUTE_OF_HOUR, 2, fixed);
      case 's' -> number(builder, ChronoField.SECOND_OF_MINUTE, 2, fixed);
      case 'F' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, NANO_DIGITS, true);
      case 'L' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 3, true);
      case 'C' ->
          builder
              .appendLiteral(',')
              .appendFraction(ChronoField.NANO_OF_SECOND, 1, NANO_DIGITS, false);
      case 'V' -> builder.appendZoneOrOffsetId();
      case 'O' -> builder.appendOffset("+HHmm", "Z");
      case 'P' -> builder.appendOffset("+HH:MM", "Z");
      case '[' -> builder.optionalStart();
      case ']' -> builder.optionalEnd();
      default -> builder.appendLiteral(letter);
    };
  }

  private static DateTimeFormatterBuilder number(
      DateTimeFormatterBuilder builder, TemporalField field, int width, boolean fixed) {
    return builder.appendValue(field, fixed ? width : 1, width, SignStyle.NOT_NEGATIVE);
  }

  private static void define(String name, String... templates) {
    TEMPLATES.put(name, List.of(templates));
  }

  private static void pair(String name, String template, String strictTemplate) {
    define(name, template);
    define("strict_" + name, strictTemplate);
  }

  private static void both(String name, String template) {
    pair(name, template, template);
  }
}
