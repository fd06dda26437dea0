package io.flatql.engine.data.time;

import static io.flatql.engine.data.time.Micros.PER_HOUR;
import static io.flatql.engine.data.time.Micros.PER_MILLISECOND;
import static io.flatql.engine.data.time.Micros.PER_MINUTE;
import static io.flatql.engine.data.time.Micros.PER_SECOND;
import static io.flatql.planner.type.IntervalValue.DAYS_PER_MONTH;
import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;
import static io.flatql.planner.type.ScalarType.DATE;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.type.IntervalValue;
import java.time.temporal.IsoFields;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A unit of time or a field of the calendar. {@code toString} gives its canonical name. */
public enum DatePart {
  MILLENNIUM(12_000, 0, "millennia", "millenniums", "millenium", "mil", "mils"),
  CENTURY(1200, 0, "centuries", "cent", "c"),
  DECADE(120, 0, "decades", "dec", "decs"),
  YEAR(12, 0, "years", "y", "yr", "yrs"),
  QUARTER(3, 0, "quarters"),
  MONTH(1, 0, "months", "mon", "mons"),
  WEEK(0, 7 * MICROS_PER_DAY, "weeks", "w", "weekofyear"),
  DAY(0, MICROS_PER_DAY, "days", "d", "dayofmonth"),
  HOUR(0, PER_HOUR, "hours", "h", "hr", "hrs"),
  MINUTE(0, PER_MINUTE, "minutes", "m", "min", "mins"),
  SECOND(0, PER_SECOND, "seconds", "s", "sec", "secs"),
  MILLISECOND(0, PER_MILLISECOND, "milliseconds", "ms", "msec", "msecs", "msecond", "mseconds"),
  MICROSECOND(0, 1, "microseconds", "us", "usec", "usecs", "usecond", "useconds"),
  ISOYEAR(12, 0),
  YEARWEEK(0, 7 * MICROS_PER_DAY),
  DOW(0, MICROS_PER_DAY, "dayofweek", "weekday"),
  ISODOW(0, MICROS_PER_DAY),
  DOY(0, MICROS_PER_DAY, "dayofyear"),
  JULIAN(0, MICROS_PER_DAY, "jd"),
  EPOCH(0, PER_SECOND),
  ERA(0, 0),
  TIMEZONE(0, 0),
  TIMEZONE_HOUR(0, 0),
  TIMEZONE_MINUTE(0, 0);

  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final double DAYS_PER_YEAR = 365.25;
  private static final Map<String, DatePart> BY_NAME = byName();

  /**
   * Those of Elasticsearch SQL and SQL Server. They name a part, but no unit in an interval's text.
   */
  private static final Map<String, DatePart> ABBREVIATIONS =
      Map.of(
          "yyyy",
          YEAR,
          "yy",
          YEAR,
          "qq",
          QUARTER,
          "mm",
          MONTH,
          "dy",
          DOY,
          "dd",
          DAY,
          "hh",
          HOUR,
          "mi",
          MINUTE,
          "ss",
          SECOND,
          "mcs",
          MICROSECOND);

  private final int months;
  private final long micros;
  private final String spellings;

  DatePart(int months, long micros, String... spellings) {
    this.months = months;
    this.micros = micros;
    this.spellings = String.join(" ", spellings);
  }

  public static @Nullable DatePart find(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }

  public static DatePart named(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    DatePart part = BY_NAME.getOrDefault(lowerCase, ABBREVIATIONS.get(lowerCase));
    if (part == null && lowerCase.contains("_of_")) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE, "%s is not a date part. Write %<s(time)".formatted(lowerCase));
    }
    if (part == null) {
      throw QueryException.unknown(
          ErrorCode.INVALID_VALUE, "date part", name, BY_NAME.keySet(), Span.NONE);
    }
    return part;
  }

  /** Whether intervals can be counted in it. */
  public boolean isUnit() {
    return compareTo(MICROSECOND) <= 0;
  }

  /** Whether the part has a fraction. */
  public boolean isFractional() {
    return this == EPOCH || this == JULIAN;
  }

  /** The length of one unit. */
  public IntervalValue length() {
    return Intervals.of(months, micros / MICROS_PER_DAY, micros % MICROS_PER_DAY);
  }

  /** This part of a time, without its fraction. */
  public long of(long time) {
    return switch (this) {
      case MILLENNIUM, CENTURY -> ordinal(Micros.date(time).getYear(), months / 12);
      case DECADE -> Micros.date(time).getYear() / 10;
      case YEAR -> Micros.date(time).getYear();
      case QUARTER -> (Micros.date(time).getMonthValue() + 2) / 3;
      case MONTH -> Micros.date(time).getMonthValue();
      case WEEK -> Micros.date(time).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> Micros.date(time).getDayOfMonth();
      case HOUR -> Micros.timeOfDay(time) / PER_HOUR;
      case MINUTE -> Micros.timeOfDay(time) % PER_HOUR / PER_MINUTE;
      case SECOND, MILLISECOND, MICROSECOND -> Micros.timeOfDay(time) % PER_MINUTE / micros;
      case ISOYEAR -> Micros.date(time).get(IsoFields.WEEK_BASED_YEAR);
      case YEARWEEK -> ISOYEAR.of(time) * 100 + (ISOYEAR.of(time) > 0 ? 1 : -1) * WEEK.of(time);
      case DOW -> ISODOW.of(time) % 7;
      case ISODOW -> Math.floorMod(Micros.days(time) + 3, 7) + 1L;
      case DOY -> Micros.date(time).getDayOfYear();
      case JULIAN, EPOCH -> (long) exactlyOf(time);
      case ERA -> YEAR.of(time) > 0 ? 1 : 0;
      case TIMEZONE, TIMEZONE_HOUR, TIMEZONE_MINUTE -> 0;
    };
  }

  /** This part of a time, with its fraction. */
  public double exactlyOf(long time) {
    return switch (this) {
      case EPOCH -> (double) time / PER_SECOND;
      case JULIAN ->
          (double) (Micros.days(time) + JULIAN_DAY_OF_EPOCH)
              + (double) Micros.timeOfDay(time) / MICROS_PER_DAY;
      default -> (double) of(time);
    };
  }

  /** This part of an interval, without its fraction. */
  public long of(IntervalValue interval) {
    return switch (this) {
      case MILLENNIUM, CENTURY, DECADE, YEAR -> interval.months() / months;
      case QUARTER -> interval.months() % 12 / 3 + 1;
      case MONTH -> interval.months() % 12;
      case DAY -> interval.days();
      case HOUR -> interval.micros() / PER_HOUR;
      case MINUTE -> interval.micros() % PER_HOUR / PER_MINUTE;
      case SECOND, MILLISECOND, MICROSECOND -> interval.micros() % PER_MINUTE / micros;
      case EPOCH -> (long) exactlyOf(interval);
      default -> throw unsuitable("An interval has no ");
    };
  }

  /** This part of an interval, with its fraction. */
  public double exactlyOf(IntervalValue interval) {
    if (this != EPOCH) {
      return (double) of(interval);
    }
    double days =
        YEAR.of(interval) * DAYS_PER_YEAR + MONTH.of(interval) * DAYS_PER_MONTH + interval.days();
    return days * MICROS_PER_DAY / PER_SECOND + (double) interval.micros() / PER_SECOND;
  }

  /** The start of the unit that holds a time. */
  public long truncate(long time) {
    return switch (this) {
      case MILLENNIUM, CENTURY, DECADE, YEAR, QUARTER, MONTH ->
          Micros.startOfMonth(count(time) * months);
      case WEEK, YEARWEEK -> Micros.of(Micros.days(time) - ISODOW.of(time) + 1, DATE);
      case ISOYEAR -> Math.subtractExact(WEEK.truncate(time), (WEEK.of(time) - 1) * WEEK.micros);
      default -> Math.multiplyExact(count(time), micros);
    };
  }

  /** An interval without the parts that are smaller than this one. */
  public IntervalValue truncate(IntervalValue interval) {
    requireLength();
    if (months > 0) {
      return Intervals.of(interval.months() / months * (long) months, 0, 0);
    }
    long days = Math.max(1, micros / MICROS_PER_DAY);
    long time = micros >= MICROS_PER_DAY ? 0 : interval.micros() / micros * micros;
    return Intervals.of(interval.months(), interval.days() / days * days, time);
  }

  /** How many of the unit's boundaries lie between two times. */
  public long boundariesBetween(long start, long end) {
    return switch (this) {
      case ISOYEAR -> of(end) - of(start);
      case WEEK, YEARWEEK -> DAY.boundariesBetween(start, end) / 7;
      default -> Math.subtractExact(count(end), count(start));
    };
  }

  /** How many whole units fit between two times. */
  public long unitsBetween(long start, long end) {
    requireLength();
    if (months == 0) {
      return Math.subtractExact(end, start) / micros;
    }
    if (start > end) {
      return -unitsBetween(end, start);
    }
    long crossed = MONTH.boundariesBetween(start, end);
    boolean complete = Micros.plus(start, Intervals.of(crossed, 0, 0)) <= end;
    return (complete ? crossed : crossed - 1) / months;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The number of the unit that holds a time. Decades and above count toward year 0. */
  private long count(long time) {
    requireLength();
    if (months > YEAR.months) {
      return YEAR.of(time) / (months / YEAR.months);
    }
    return months > 0 ? Math.floorDiv(Micros.months(time), months) : Math.floorDiv(time, micros);
  }

  private void requireLength() {
    if (months == 0 && micros == 0) {
      throw unsuitable("Time cannot be measured by ");
    }
  }

  private QueryException unsuitable(String reason) {
    return new QueryException(ErrorCode.INVALID_VALUE, reason + this);
  }

  private static long ordinal(int year, int length) {
    return year > 0 ? (year - 1) / length + 1 : year / length - 1;
  }

  private static Map<String, DatePart> byName() {
    Map<String, DatePart> parts = new HashMap<>();
    for (DatePart part : values()) {
      for (String spelling : (part + " " + part.spellings).strip().split(" ", -1)) {
        parts.put(spelling, part);
      }
    }
    return parts;
  }
}
