package io.flatql.engine.data.time;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that strptime has read from one text. Those it lacks are as on 1900-01-01. */
final class TimeFields {
  private static final int FIRST_SHORT_YEAR = 69;

  private final TextCursor cursor;
  private int year = 1900;
  private int month = 1;
  private int day = 1;
  private boolean hasMonthOrDay;
  private int dayOfYear;
  private @Nullable Integer isoYear;
  private int week = -1;
  private char weekSpecifier;
  private @Nullable DayOfWeek weekday;
  private int hour;
  private int minute;
  private int second;
  private long nanos;
  private @Nullable Boolean afternoon;
  private ZoneId zone = ZoneOffset.UTC;

  TimeFields(String text) {
    cursor = new TextCursor(text);
  }

  Instant read(List<TimeFormat.Token> tokens) {
    boolean afterSpace = cursor.skipSpaces();
    for (TimeFormat.Token token : tokens) {
      boolean space = !token.specifier() && Character.isWhitespace(token.letter());
      if (token.specifier()) {
        readField(token.letter());
      } else if (space) {
        cursor.require(cursor.skipSpaces() || afterSpace);
      } else {
        cursor.expect(token.letter());
      }
      afterSpace = space;
    }
    cursor.skipSpaces();
    cursor.require(cursor.atEnd());
    if (afternoon != null) {
      cursor.require(hour <= 12);
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    return Micros.instantOf(date().atTime(hour, minute, second, (int) nanos), zone);
  }

  private void readField(char specifier) {
    hasMonthOrDay |= "dmbhB".indexOf(specifier) >= 0;
    switch (specifier) {
      case 'a', 'A' -> weekday = name(DayOfWeek.values(), specifier == 'A');
      case 'b', 'h', 'B' -> month = name(Month.values(), specifier == 'B').getValue();
      case 'w' -> weekday = DayOfWeek.SUNDAY.plus(number(1, 0, 6));
      case 'u' -> weekday = DayOfWeek.of(number(1, 1, 7));
      case 'd' -> day = number(2, 1, 31);
      case 'm' -> month = number(2, 1, 12);
      case 'y' ->
          year = 1900 + FIRST_SHORT_YEAR + (number(2, 0, 99) + 100 - FIRST_SHORT_YEAR) % 100;
      case 'Y' -> year = number(4, 0, 9999);
      case 'G' -> isoYear = number(4, 0, 9999);
      case 'j' -> dayOfYear = number(3, 1, 366);
      case 'U', 'W', 'V' -> {
        week = number(2, specifier == 'V' ? 1 : 0, 53);
        weekSpecifier = specifier;
      }
      case 'H' -> hour = number(2, 0, 23);
      case 'I' -> hour = number(2, 1, 12);
      case 'p' -> {
        afternoon = cursor.skip("PM");
        cursor.require(afternoon || cursor.skip("AM"));
      }
      case 'M' -> minute = number(2, 0, 59);
      case 'S' -> second = number(2, 0, 59);
      case 'g', 'f', 'n' -> {
        cursor.require(cursor.atDigit());
        nanos = cursor.fraction(3 * ("gfn".indexOf(specifier) + 1));
      }
      default -> zone = cursor.zone();
    }
  }

  private LocalDate date() {
    if (hasMonthOrDay) {
      return LocalDate.of(year, month, day);
    }
    if (dayOfYear > 0) {
      return LocalDate.ofYearDay(year, dayOfYear);
    }
    if (isoYear != null || weekSpecifier == 'V') {
      return dayOfWeekFrom(
          LocalDate.of(isoYear == null ? year : isoYear, 1, 4).with(DayOfWeek.MONDAY),
          week < 0 ? 1 : week);
    }
    LocalDate newYear = LocalDate.of(year, 1, 1);
    if (week < 0) {
      return newYear;
    }
    DayOfWeek first = weekSpecifier == 'U' ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY;
    return dayOfWeekFrom(newYear.with(TemporalAdjusters.nextOrSame(first)), week);
  }

  private LocalDate dayOfWeekFrom(LocalDate startOfWeekOne, int number) {
    LocalDate start = startOfWeekOne.plusWeeks(number - 1L);
    return weekday == null ? start : start.with(TemporalAdjusters.nextOrSame(weekday));
  }

  private int number(int mostDigits, int least, int greatest) {
    return (int) cursor.number(mostDigits, least, greatest);
  }

  private <E extends Enum<E>> E name(E[] candidates, boolean inFull) {
    for (E candidate : candidates) {
      if (cursor.skip(inFull ? candidate.name() : candidate.name().substring(0, 3))) {
        return candidate;
      }
    }
    throw new DateTimeException("unknown name at position " + (cursor.position() + 1));
  }
}
