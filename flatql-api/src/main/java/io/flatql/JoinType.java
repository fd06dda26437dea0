package io.flatql;

import io.flatql.planner.syntax.SqlTable.JoinKind;

/**
 * Which rows a {@link Join} gives. A missing side's columns are NULL.
 *
 * <pre>{@code
 * offices.join(employees, Join.on("offices.id = employees.company").type(JoinType.INNER))
 * }</pre>
 */
public enum JoinType {
  /** Every matching pair, and each left row that has no match. The default. */
  LEFT(JoinKind.LEFT),
  /** Every matching pair. */
  INNER(JoinKind.INNER),
  /** Every matching pair, and then each right row that has no match. */
  RIGHT(JoinKind.RIGHT),
  /** The rows of {@link #LEFT}, and then each right row that has no match. */
  FULL_OUTER(JoinKind.FULL),
  /** Each left row that has no match. */
  LEFT_EXCLUDING(JoinKind.ANTI),
  /** Each left row that has a match, once, and without the right side's columns. */
  SEMI(JoinKind.SEMI),
  /**
   * Each left row with its nearest match by the condition's one inequality, as in {@code t.symbol =
   * q.symbol AND t.at >= q.at}.
   */
  ASOF(JoinKind.INNER),
  /** The rows of {@link #ASOF}, and each left row that has no match. */
  ASOF_LEFT(JoinKind.LEFT);

  private final JoinKind kind;

  JoinType(JoinKind kind) {
    this.kind = kind;
  }

  JoinKind kind() {
    return kind;
  }

  boolean isAsOf() {
    return this == ASOF || this == ASOF_LEFT;
  }

  boolean canAggregate() {
    return !isAsOf() && this != RIGHT && this != FULL_OUTER;
  }
}
