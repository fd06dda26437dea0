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

  /** The fields that give the date. The others are only checked, as in DuckDB. */
  private enum Calendar {
    NONE,
    YEAR,
    MONTH_AND_DAY,
    DAY_OF_YEAR,
    SUNDAY_WEEK,
    MONDAY_WEEK,
    ISO_WEEK
  }

  private final TextCursor cursor;
  private int year = 1900;
  private int month = 1;
  private int day = 1;
  private Calendar calendar = Calendar.NONE;
  private int dayOfYear;
  private @Nullable Integer isoYear;
  private int week;
  private @Nullable Integer isoWeek;
  private @Nullable DayOfWeek weekday;
  private DayOfWeek isoWeekday = DayOfWeek.MONDAY;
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
    calendar = calendarAfter(specifier);
    switch (specifier) {
      case 'a', 'A' -> name(DayOfWeek.values(), specifier == 'A');
      case 'b', 'h', 'B' -> month = name(Month.values(), specifier == 'B').getValue();
      case 'w' -> weekday = DayOfWeek.SUNDAY.plus(number(1, 0, 6));
      case 'u' -> isoWeekday = DayOfWeek.of(number(1, 1, 7));
      case 'd' -> day = number(2, 1, 31);
      case 'm' -> month = number(2, 1, 12);
      case 'y' ->
          year = 1900 + FIRST_SHORT_YEAR + (number(2, 0, 99) + 100 - FIRST_SHORT_YEAR) % 100;
      case 'Y' -> year = number(4, 0, 9999);
      case 'G' -> isoYear = number(4, 0, 9999);
      case 'j' -> dayOfYear = number(3, 1, 366);
      case 'U', 'W' -> week = number(2, 0, 53);
      case 'V' -> isoWeek = number(2, 1, 53);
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

  private Calendar calendarAfter(char specifier) {
    return switch (specifier) {
      case 'd', 'm', 'b', 'h', 'B' -> Calendar.MONTH_AND_DAY;
      case 'y', 'Y' ->
          calendar == Calendar.NONE || calendar == Calendar.ISO_WEEK ? Calendar.YEAR : calendar;
      case 'j' -> countingInYear(Calendar.DAY_OF_YEAR);
      case 'U' -> countingInYear(Calendar.SUNDAY_WEEK);
      case 'W' -> countingInYear(Calendar.MONDAY_WEEK);
      case 'G' -> {
        refuseIf(calendar == Calendar.ISO_WEEK && isoYear != null, "two ISO years");
        yield calendar == Calendar.ISO_WEEK || calendar == Calendar.YEAR
            ? calendar
            : countingInYear(Calendar.ISO_WEEK);
      }
      case 'V' -> {
        refuseIf(
            calendar == Calendar.YEAR, "an ISO week, %V, which needs %G as its year and not %Y");
        refuseIf(calendar == Calendar.ISO_WEEK && isoWeek != null, "two ISO weeks");
        yield calendar == Calendar.ISO_WEEK ? calendar : countingInYear(Calendar.ISO_WEEK);
      }
      default -> calendar;
    };
  }

  private Calendar countingInYear(Calendar counted) {
    if (calendar == Calendar.MONTH_AND_DAY) {
      return calendar;
    }
    refuseIf(
        calendar != Calendar.NONE && calendar != Calendar.YEAR,
        "weeks or days of the year that are counted in two ways");
    return counted;
  }

  private static void refuseIf(boolean isFound, String found) {
    if (isFound) {
      throw new DateTimeException(found);
    }
  }

  private LocalDate date() {
    return switch (calendar) {
      case NONE, YEAR, MONTH_AND_DAY -> LocalDate.of(year, month, day);
      case DAY_OF_YEAR -> LocalDate.of(year, 1, 1).plusDays(dayOfYear - 1L);
      case SUNDAY_WEEK -> inWeekStarting(DayOfWeek.SUNDAY);
      case MONDAY_WEEK -> inWeekStarting(DayOfWeek.MONDAY);
      case ISO_WEEK ->
          LocalDate.of(isoYear == null ? year : isoYear, 1, 4)
              .with(isoWeekday)
              .plusWeeks(isoWeek == null ? 0 : isoWeek - 1L);
    };
  }

  private LocalDate inWeekStarting(DayOfWeek first) {
    LocalDate start =
        LocalDate.of(year, 1, 1).with(TemporalAdjusters.nextOrSame(first)).plusWeeks(week - 1L);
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
