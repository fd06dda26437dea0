package io.flatql.engine.data.time;

import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;

import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/**
 * Arithmetic on microseconds since the epoch, in the proleptic Gregorian calendar. A result out of
 * range throws {@link ArithmeticException} or {@link DateTimeException}.
 */
public final class Micros {
  /** The nanoseconds in a microsecond. */
  public static final long NANOS = 1000;

  public static final long PER_MILLISECOND = 1000;
  public static final long PER_SECOND = 1000 * PER_MILLISECOND;
  public static final long PER_MINUTE = 60 * PER_SECOND;
  public static final long PER_HOUR = 60 * PER_MINUTE;

  private Micros() {}

  /** A value of a date or timestamp column, in microseconds, rounded down. */
  public static long of(long units, SqlType type) {
    if (type == DATE) {
      return Math.multiplyExact(units, MICROS_PER_DAY);
    }
    return type == TIMESTAMP_NS ? Math.floorDiv(units, NANOS) : units;
  }

  public static long of(LocalDate date) {
    return of(date.toEpochDay(), DATE);
  }

  /** The value that a date or timestamp column holds for this time. */
  public static long toUnits(long micros, SqlType type) {
    if (type == DATE) {
      return days(micros);
    }
    return type == TIMESTAMP_NS ? Math.multiplyExact(micros, NANOS) : micros;
  }

  /** Moves a value of a date or timestamp column, and keeps any nanoseconds that it has. */
  public static long move(long units, SqlType type, long toMicros) {
    return Math.addExact(toUnits(toMicros, type), spareNanos(units, type));
  }

  /** The nanoseconds that a value of a date or timestamp column has beyond its microseconds. */
  public static long spareNanos(long units, SqlType type) {
    return type == TIMESTAMP_NS ? Math.floorMod(units, NANOS) : 0;
  }

  static long days(long micros) {
    return Math.floorDiv(micros, MICROS_PER_DAY);
  }

  public static LocalDate date(long micros) {
    return LocalDate.ofEpochDay(days(micros));
  }

  public static long timeOfDay(long micros) {
    return Math.floorMod(micros, MICROS_PER_DAY);
  }

  /** The months since January of year 0. */
  public static long months(long micros) {
    return date(micros).getLong(ChronoField.PROLEPTIC_MONTH);
  }

  public static long startOfMonth(long months) {
    return of(LocalDate.of(0, 1, 1).plusMonths(months));
  }

  /** Adds the months, keeping within the month reached, and then the rest. */
  public static long plus(long micros, IntervalValue interval) {
    long days =
        interval.months() == 0
            ? interval.days()
            : date(micros).plusMonths(interval.months()).toEpochDay()
                - days(micros)
                + interval.days();
    return Math.addExact(Math.addExact(micros, of(days, DATE)), interval.micros());
  }

  /** The time on the zone's clocks at an instant. */
  public static long toWallClock(long instant, ZoneId zone) {
    ZoneOffset offset = zone.getRules().getOffset(EpochUnits.toInstant(instant, TIMESTAMP));
    return Math.addExact(instant, offset.getTotalSeconds() * PER_SECOND);
  }

  /** The instant at which the zone's clocks show a time: the later one, if they show it twice. */
  static Instant instantOf(LocalDateTime time, ZoneId zone) {
    return time.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }

  /** The instant at which the zone's clocks show a time. */
  public static long toInstant(long wallClock, ZoneId zone) {
    LocalDateTime local =
        LocalDateTime.ofInstant(EpochUnits.toInstant(wallClock, TIMESTAMP), ZoneOffset.UTC);
    return EpochUnits.fromInstant(instantOf(local, zone), TIMESTAMP);
  }
}
