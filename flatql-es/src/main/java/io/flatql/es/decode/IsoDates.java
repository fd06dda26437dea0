package io.flatql.es.decode;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * Reads the spelling that nearly all dates have, such as {@code 2026-10-01T12:00:00.250Z}, many
 * times faster than a formatter does.
 */
final class IsoDates {
  private static final int DATE_END = "2026-10-01".length();
  private static final int TIME_END = "2026-10-01T12:00:00".length();
  private static final int OFFSET_LENGTH = "+01:00".length();
  private static final int NANO_DIGITS = 9;
  private static final int MOST_OFFSET_HOURS = 17;
  private static final int SECONDS_PER_DAY = 86_400;

  /** Stays negative through the sums that it enters. */
  private static final int INVALID = -1_000_000;

  private IsoDates() {}

  /** The instant, or null if the text is spelt in any other way, valid or not. */
  static @Nullable Instant parse(String text) {
    int length = text.length();
    if (length < DATE_END || text.charAt(4) != '-' || text.charAt(7) != '-') {
      return null;
    }
    int year = number(text, 0, 4, 9999);
    int month = number(text, 5, 2, 12);
    int day = number(text, 8, 2, 31);
    if (year < 0 || month < 1 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return null;
    }
    long midnight = LocalDate.of(year, month, day).toEpochDay() * SECONDS_PER_DAY;
    return length == DATE_END ? Instant.ofEpochSecond(midnight) : withTime(text, midnight);
  }

  private static @Nullable Instant withTime(String text, long midnight) {
    int length = text.length();
    if (length < TIME_END || text.charAt(DATE_END) != 'T' || text.charAt(16) != ':') {
      return null;
    }
    int seconds = hoursAndMinutes(text, DATE_END + 1, 23) + number(text, 17, 2, 59);
    int end = TIME_END;
    int nanos = 0;
    if (end < length && text.charAt(end) == '.') {
      end++;
      for (int place = 0; place < NANO_DIGITS; place++) {
        boolean hasDigit = end < length && number(text, end, 1, 9) >= 0;
        nanos = 10 * nanos + (hasDigit ? text.charAt(end++) - '0' : 0);
      }
    }
    if (seconds < 0 || end == TIME_END + 1) {
      return null;
    }
    if (end == length || (end == length - 1 && text.charAt(end) == 'Z')) {
      return Instant.ofEpochSecond(midnight + seconds, nanos);
    }
    char sign = text.charAt(end);
    int offset =
        length - end == OFFSET_LENGTH && (sign == '+' || sign == '-')
            ? hoursAndMinutes(text, end + 1, MOST_OFFSET_HOURS)
            : INVALID;
    return offset < 0
        ? null
        : Instant.ofEpochSecond(midnight + seconds + (sign == '+' ? -offset : offset), nanos);
  }

  /** {@code HH:mm} in seconds. */
  private static int hoursAndMinutes(String text, int from, int mostHours) {
    int hours = number(text, from, 2, mostHours);
    int minutes = number(text, from + 3, 2, 59);
    return hours < 0 || minutes < 0 || text.charAt(from + 2) != ':'
        ? INVALID
        : (hours * 60 + minutes) * 60;
  }

  private static int number(String text, int from, int digits, int most) {
    int value = 0;
    for (int i = from; i < from + digits; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return INVALID;
      }
      value = 10 * value + digit;
    }
    return value <= most ? value : INVALID;
  }
}
