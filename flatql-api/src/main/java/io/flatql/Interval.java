package io.flatql;

import io.flatql.internal.values.IntervalConversion;

/**
 * The value of an INTERVAL. Its parts are kept apart because months and days vary in length.
 *
 * <pre>{@code
 * Interval notice = flatql.query("SELECT INTERVAL 3 MONTHS").one().get(0, Interval.class);
 * }</pre>
 *
 * @param months calendar months
 * @param days calendar days
 * @param micros microseconds
 */
public record Interval(int months, int days, long micros) {
  /** The interval as SQL prints it, such as {@code 1 month 2 days 03:00:00}. */
  @Override
  public String toString() {
    return IntervalConversion.text(this);
  }
}
