package io.flatql.internal.values;

import io.flatql.engine.expression.cast.ValueText;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;

/** The bridge between the public interval and the planner's, which share a name. */
public final class IntervalConversion {
  private IntervalConversion() {}

  /** The interval as SQL prints it. */
  public static String text(io.flatql.Interval interval) {
    return ValueText.format(toInternal(interval), ScalarType.INTERVAL);
  }

  static boolean isInterval(Class<?> type) {
    return type == IntervalValue.class || type == io.flatql.Interval.class;
  }

  static io.flatql.Interval toPublic(Object value) {
    IntervalValue interval = (IntervalValue) value;
    return new io.flatql.Interval(interval.months(), interval.days(), interval.micros());
  }

  /** A public interval as the planner's, and any other value as it is. */
  static Object toInternal(Object value) {
    return value instanceof io.flatql.Interval interval
        ? new IntervalValue(interval.months(), interval.days(), interval.micros())
        : value;
  }
}
