package io.flatql.planner.type;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Instant;

/** Converts between instants and the counts since the epoch that timestamp columns hold. */
public final class EpochUnits {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private EpochUnits() {}

  /** How many of a timestamp type's units make a second. */
  public static long perSecond(SqlType type) {
    return type == ScalarType.TIMESTAMP_NS ? NANOS_PER_SECOND : MICROS_PER_SECOND;
  }

  public static Instant toInstant(long units, SqlType type) {
    long perSecond = perSecond(type);
    return Instant.ofEpochSecond(
        Math.floorDiv(units, perSecond),
        Math.floorMod(units, perSecond) * (NANOS_PER_SECOND / perSecond));
  }

  /** The instant in the type's units, rounded down. */
  public static long fromInstant(Instant instant, SqlType type) {
    try {
      return fromInstantExact(instant, type);
    } catch (ArithmeticException e) {
      throw new QueryException(ErrorCode.OVERFLOW, instant + " is out of range for " + type, e);
    }
  }

  /** The same, but throws {@link ArithmeticException} if the type does not hold it. */
  public static long fromInstantExact(Instant instant, SqlType type) {
    long perSecond = perSecond(type);
    long fraction = instant.getNano() / (NANOS_PER_SECOND / perSecond);
    // The earliest instants are in range, though their whole seconds alone are not.
    int carry = instant.getEpochSecond() < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond() + carry, perSecond),
        fraction - carry * perSecond);
  }
}
