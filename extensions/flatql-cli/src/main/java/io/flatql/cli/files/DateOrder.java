package io.flatql.cli.files;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether 01/02/2026 has its day or its month first. Both orders read every other spelling alike.
 */
public enum DateOrder {
  DMY,
  MDY;

  private static final Pattern DATE_AND_TIME =
      Pattern.compile(
          "(?i)(?<date>.{6,30}?)(?:(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?\\p{Zs}?(?<half>[AP]M)?"
              + " ?(?:Z|UTC|GMT|(?<offset>[+-]\\d\\d(?::?\\d\\d)?))?)?");
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(?<y>\\d{4})([-/.])(?<m>\\d\\d?)\\2(?<d>\\d\\d?)");
  private static final Pattern DOTTED =
      Pattern.compile("(?=.*\\d{4}$|.{8}$)(?<d>\\d\\d?)\\.(?<m>\\d\\d?)\\.(?<y>\\d{4}|\\d\\d)");
  private static final Pattern DAY_AND_NAME =
      Pattern.compile("(?<d>\\d\\d?)\\.?[- /](?<m>[A-Za-z]{3,9})\\.?,?[- /](?<y>\\d{4}|\\d\\d)");
  private static final Pattern NAME_AND_DAY =
      Pattern.compile("(?:[A-Za-z]+, )?(?<m>[A-Za-z]{3,9})\\.? (?<d>\\d\\d?),? (?<y>\\d{4})");
  private static final Pattern DAY_FIRST =
      Pattern.compile("(?<d>\\d\\d?)([-/])(?<m>\\d\\d?)\\2(?<y>\\d{4}|(?<=/)\\d\\d)");
  private static final Pattern MONTH_FIRST =
      Pattern.compile("(?<m>\\d\\d?)([-/])(?<d>\\d\\d?)\\2(?<y>\\d{4}|(?<=/)\\d\\d)");

  /** As in POSIX, a year of two digits lies between 1969 and 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  /** A LocalDate or an Instant, or null if the text is neither. A time without a zone is UTC. */
  @Nullable Temporal parse(String text) {
    Matcher parts = DATE_AND_TIME.matcher(text);
    try {
      LocalDate date = parts.matches() ? date(parts.group("date")) : null;
      if (date == null || parts.group("hour") == null) {
        return date;
      }
      ZoneOffset offset = ZoneOffset.of(Objects.toString(parts.group("offset"), "Z"));
      return date.atTime(time(parts)).toInstant(offset);
    } catch (DateTimeException outOfRange) {
      return null;
    }
  }

  private @Nullable LocalDate date(String text) {
    Pattern ordered = this == DMY ? DAY_FIRST : MONTH_FIRST;
    for (Pattern spelling : List.of(YEAR_FIRST, ordered, DOTTED, DAY_AND_NAME, NAME_AND_DAY)) {
      Matcher parts = spelling.matcher(text);
      if (parts.matches()) {
        return LocalDate.of(
            year(parts.group("y")), month(parts.group("m")), Integer.parseInt(parts.group("d")));
      }
    }
    return null;
  }

  private static int year(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() > 2
        ? year
        : FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100);
  }

  private static Month month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Month.of(Integer.parseInt(text));
    }
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(() -> new DateTimeException("No month is called " + text));
  }

  private static LocalTime time(Matcher parts) {
    int hour = Integer.parseInt(parts.group("hour"));
    if (parts.group("half") != null) {
      hour = hour % 12 + (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
    }
    return LocalTime.of(
        hour,
        Integer.parseInt(parts.group("minute")),
        Integer.parseInt(Objects.toString(parts.group("second"), "0")),
        new BigDecimal("0." + Objects.toString(parts.group("fraction"), "0"))
            .movePointRight(9)
            .intValue());
  }
}
