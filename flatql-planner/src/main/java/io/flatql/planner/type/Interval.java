package io.flatql.planner.type;

import java.io.Serializable;

/** A length of time in calendar months, calendar days and microseconds. */
public record Interval(int months, int days, long micros) implements Serializable {
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The length that a month is given when intervals are compared. */
  public static final int DAYS_PER_MONTH = 30;
}
