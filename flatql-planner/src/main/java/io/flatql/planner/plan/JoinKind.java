package io.flatql.planner.plan;

/**
 * What a join makes of a left row and its matches. A RIGHT JOIN is a LEFT with its sides swapped.
 */
public enum JoinKind {
  INNER,
  LEFT,
  FULL,
  /** The left rows that have a match. */
  SEMI,
  /** The left rows that have none. */
  ANTI,
  /** Every left row, with a column that is TRUE if it has a match and otherwise FALSE. */
  MARK,
  /** A LEFT join in which a second match is an error: a scalar subquery. */
  SINGLE;

  public boolean outputsRight() {
    return this != SEMI && this != ANTI && this != MARK;
  }

  /** Whether a left row without a match appears in the output. */
  public boolean keepsUnmatchedLeft() {
    return this != INNER && this != SEMI;
  }
}
