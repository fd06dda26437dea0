package io.flatql.planner.type;

/** The types that take no parameters. */
public enum ScalarType implements SqlType {
  /** The type of a bare NULL, which converts to any other. */
  NULL,
  BOOLEAN,
  TINYINT,
  SMALLINT,
  INTEGER,
  BIGINT,
  FLOAT,
  DOUBLE,
  VARCHAR,
  /** Days since the epoch. */
  DATE,
  /** An instant, in microseconds since the epoch. */
  TIMESTAMP,
  /** An instant, in nanoseconds since the epoch. */
  TIMESTAMP_NS,
  /**
   * A time on a wall clock, in microseconds: a literal with no offset, or the result of AT TIME
   * ZONE on an instant. It is a TIMESTAMP in UTC to everything except AT TIME ZONE.
   */
  WALL_CLOCK,
  INTERVAL,
  /** A time of day, in microseconds since midnight. */
  TIME,
  /** Bytes. Outside vectors, and in a statement's result, a BLOB is its text. */
  BLOB,
  /** The text of a JSON value. It compares as text, and is cast by the type of the value. */
  JSON,
  /** An {@link IpAddress}, compared by its number. Outside vectors it is its printed form. */
  IP;

  @Override
  public String toString() {
    return isTimestamp() ? "TIMESTAMP" : name();
  }
}
