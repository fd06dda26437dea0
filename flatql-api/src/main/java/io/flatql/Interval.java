package io.flatql;

import io.flatql.engine.cast.Casts;
import io.flatql.engine.vector.Vector;
import io.flatql.planner.type.ScalarType;

/**
 * The value of an INTERVAL. Its parts are kept apart because months and days vary in length.
 *
 * @param months calendar months
 * @param days calendar days
 * @param micros microseconds
 */
public record Interval(int months, int days, long micros) {
  /** The interval as SQL prints it, such as {@code 1 month 2 days 03:00:00}. */
  @Override
  public String toString() {
    Vector value =
        Vector.constant(
            ScalarType.INTERVAL, new io.flatql.planner.type.Interval(months, days, micros), 1);
    return String.valueOf(Casts.convert(value, ScalarType.VARCHAR).get(0));
  }
}
