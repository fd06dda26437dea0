package io.flatql.planner.type;

import java.math.BigDecimal;
import java.util.StringJoiner;

/** A length of time in calendar months, calendar days and microseconds. */
public record IntervalValue(int months, int days, long micros) {
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The length that a month is given when intervals are compared. */
  public static final int DAYS_PER_MONTH = 30;

  /** As a SQL literal, for plans and messages. */
  @Override
  public String toString() {
    StringJoiner terms = new StringJoiner(" ", "INTERVAL '", "'");
    if (months != 0) {
      terms.add(months + " months");
    }
    if (days != 0) {
      terms.add(days + " days");
    }
    if (micros != 0 || (months == 0 && days == 0)) {
      terms.add(BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString() + " seconds");
    }
    return terms.toString();
  }
}
