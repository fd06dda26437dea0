package io.flatql.engine.data.time;

import static io.flatql.engine.data.time.Micros.PER_SECOND;
import static io.flatql.planner.type.IntervalValue.DAYS_PER_MONTH;
import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;
import static io.flatql.planner.type.ScalarType.DATE;

import io.flatql.planner.type.IntervalValue;

/** Arithmetic on intervals. A result out of range throws {@link ArithmeticException}. */
public final class Intervals {
  private static final double SECONDS_PER_DAY = 86_400;

  private Intervals() {}

  public static IntervalValue of(long months, long days, long micros) {
    return new IntervalValue(Math.toIntExact(months), Math.toIntExact(days), micros);
  }

  /** An elapsed time as days and a remainder of the same sign. */
  public static IntervalValue elapsed(long micros) {
    return of(0, micros / MICROS_PER_DAY, micros % MICROS_PER_DAY);
  }

  public static IntervalValue add(IntervalValue left, IntervalValue right) {
    return of(
        (long) left.months() + right.months(),
        (long) left.days() + right.days(),
        Math.addExact(left.micros(), right.micros()));
  }

  public static IntervalValue negate(IntervalValue interval) {
    return multiply(interval, -1);
  }

  public static IntervalValue multiply(IntervalValue interval, long factor) {
    return of(
        Math.multiplyExact((long) interval.months(), factor),
        Math.multiplyExact((long) interval.days(), factor),
        Math.multiplyExact(interval.micros(), factor));
  }

  /** Multiplies each part. Fractions of months spill into days, and of days into the time. */
  public static IntervalValue scale(IntervalValue interval, double factor) {
    double months = interval.months() * factor;
    double days = interval.days() * factor;
    double spiltDays = toMillionths(months % 1 * DAYS_PER_MONTH);
    double seconds = toMillionths((days % 1 + spiltDays % 1) * SECONDS_PER_DAY);
    long wholeDays = round(days - days % 1) + (long) spiltDays + (long) (seconds / SECONDS_PER_DAY);
    return of(
        round(months - months % 1),
        wholeDays,
        round(interval.micros() * factor + seconds % SECONDS_PER_DAY * PER_SECOND));
  }

  /** The length of an interval, with 30 days to the month. */
  public static long toMicros(IntervalValue interval) {
    long days = (long) interval.months() * DAYS_PER_MONTH + interval.days();
    return Math.addExact(Micros.of(days, DATE), interval.micros());
  }

  /** The nearest long. */
  public static long round(double value) {
    if (!(Math.abs(value) < 0x1p63)) {
      throw new ArithmeticException();
    }
    return (long) Math.rint(value);
  }

  private static double toMillionths(double value) {
    return Math.rint(value * PER_SECOND) / PER_SECOND;
  }
}
