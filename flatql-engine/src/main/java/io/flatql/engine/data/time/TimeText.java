package io.flatql.engine.data.time;

import static io.flatql.engine.data.time.Micros.PER_SECOND;
import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/**
 * Reads and writes dates and timestamps as CAST does. Bad text throws {@link DateTimeException}.
 */
public final class TimeText {
  private static final String BEFORE_CHRIST = " (BC)";

  private static final long NANOS_PER_SECOND = PER_SECOND * Micros.NANOS;

  private TimeText() {}

  /** The date as it is written, whatever time and offset follow it. */
  public static LocalDate parseDate(String text) {
    TextCursor cursor = new TextCursor(text.strip());
    LocalDate date = date(cursor);
    cursor.require(!cursor.atDigit());
    return date;
  }

  /** A date, an optional time and an optional offset or zone, which is UTC if left out. */
  public static Instant parseTimestamp(String text) {
    TextCursor cursor = new TextCursor(text.strip());
    LocalDateTime time = dateAndTime(cursor);
    ZoneId zone = cursor.atEnd() ? ZoneOffset.UTC : cursor.zone();
    cursor.require(cursor.atEnd());
    return Micros.instantOf(time, zone);
  }

  /** A time of day, whose offset is ignored, or that of a timestamp in UTC. */
  public static LocalTime parseTime(String text) {
    TextCursor cursor = new TextCursor(text.strip());
    int colon = text.strip().indexOf(':');
    if (colon != 1 && colon != 2) {
      return LocalTime.ofInstant(parseTimestamp(text), ZoneOffset.UTC);
    }
    LocalTime time = LocalTime.ofNanoOfDay(timeOfDay(cursor));
    cursor.skipSpaces();
    if (!cursor.atEnd()) {
      var unused = cursor.zone();
    }
    cursor.require(cursor.atEnd());
    return time;
  }

  public static String format(LocalTime time) {
    return appendClock(
            new StringBuilder(), time.toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND))
        .toString();
  }

  /** Whether the text is a date and an optional time, with no offset or zone. */
  public static boolean isWallClock(String text) {
    TextCursor cursor = new TextCursor(text.strip());
    try {
      dateAndTime(cursor);
      return cursor.atEnd();
    } catch (DateTimeException e) {
      return false;
    }
  }

  public static String format(LocalDate date) {
    int year = date.getYear();
    StringBuilder text = new StringBuilder();
    pad(text, year > 0 ? year : 1 - year, 4).append('-');
    pad(text, date.getMonthValue(), 2).append('-');
    return pad(text, date.getDayOfMonth(), 2).append(year > 0 ? "" : BEFORE_CHRIST).toString();
  }

  public static String format(Instant instant) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    StringBuilder text = new StringBuilder(format(time.toLocalDate())).append(' ');
    return appendClock(
            text, time.toLocalTime().toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND))
        .toString();
  }

  /** Appends hours, minutes, seconds and as much of a fraction as is needed. */
  static StringBuilder appendClock(StringBuilder text, long seconds, long nanos) {
    pad(text, seconds / 3600, 2).append(':');
    pad(text, seconds / 60 % 60, 2).append(':');
    pad(text, seconds % 60, 2);
    if (nanos != 0) {
      pad(text.append('.'), nanos, 9);
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
    return text;
  }

  static StringBuilder pad(StringBuilder text, long value, int width) {
    String digits = Long.toString(value);
    return text.append("0".repeat(Math.max(0, width - digits.length()))).append(digits);
  }

  private static LocalDateTime dateAndTime(TextCursor cursor) {
    LocalDateTime time = date(cursor).atStartOfDay();
    if (!cursor.atEnd()) {
      cursor.require(cursor.skip("T") || cursor.skipSpaces());
      time = time.plusNanos(timeOfDay(cursor));
      cursor.skipSpaces();
    }
    return time;
  }

  private static LocalDate date(TextCursor cursor) {
    if (cursor.skip("epoch")) {
      return LocalDate.EPOCH;
    }
    boolean negative = cursor.skip('-');
    int year = (int) cursor.number(TextCursor.MOST_DIGITS, 0, Year.MAX_VALUE);
    char separator = cursor.peek();
    cursor.require("-/\\ ".indexOf(separator) >= 0 && cursor.skip(separator));
    int month = (int) cursor.number(2);
    cursor.expect(separator);
    int day = (int) cursor.number(2);
    if (cursor.skip(BEFORE_CHRIST)) {
      cursor.require(!negative && year > 0);
      year = 1 - year;
    }
    return LocalDate.of(negative ? -year : year, month, day);
  }

  private static long timeOfDay(TextCursor cursor) {
    long seconds = cursor.number(2) * 3600;
    cursor.expect(':');
    seconds += cursor.atEnd() ? 0 : cursor.number(2, 0, 59) * 60;
    long fraction = 0;
    if (cursor.skip(':') && !cursor.atEnd()) {
      seconds += cursor.number(2, 0, 59);
      fraction = cursor.skip('.') ? cursor.fraction(Integer.MAX_VALUE) : 0;
    }
    long nanos = seconds * NANOS_PER_SECOND + fraction;
    cursor.require(nanos <= MICROS_PER_DAY * Micros.NANOS);
    return nanos;
  }
}
