package io.flatql.engine.source;

/**
 * How far a source applies a condition before rows leave it.
 *
 * @param reason why the condition is not exact; empty if it is
 */
public record Grade(Level level, String reason) {
  public static final Grade EXACT = new Grade(Level.EXACT, "");

  /** From the most to the least useful. */
  public enum Level {
    /** Only the rows that meet the condition are fetched. */
    EXACT,
    /** The condition narrows the fetch, and is checked again on the fetched rows. */
    SUPERSET,
    /** Every row is fetched to be checked. */
    NOT_PUSHED
  }

  /** Whether the condition saves fetching any row. */
  public boolean narrows() {
    return level != Level.NOT_PUSHED;
  }
}
