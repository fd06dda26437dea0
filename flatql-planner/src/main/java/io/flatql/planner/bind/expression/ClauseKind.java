package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;

/** Where an expression stands, which settles what it may contain. */
public enum ClauseKind {
  FROM("FROM"),
  JOIN("a join condition"),
  VALUES("VALUES"),
  WHERE("WHERE"),
  GROUP_BY("GROUP BY"),
  AGGREGATE("an aggregate's arguments"),
  HAVING("HAVING"),
  WINDOW("a window function's arguments"),
  QUALIFY("QUALIFY"),
  SELECT("SELECT"),
  RESULT_ORDER("the ORDER BY of a set operation"),
  INPUT_ORDER("an orderBy that does not follow select"),
  LIMIT("LIMIT or OFFSET");

  private final String description;

  ClauseKind(String description) {
    this.description = description;
  }

  /** Whether the clause sees groups rather than rows, and so may hold aggregates. */
  boolean followsGrouping() {
    return this == HAVING || this == WINDOW || allowsWindows();
  }

  boolean allowsWindows() {
    return this == QUALIFY || this == SELECT;
  }

  boolean allowsUnnest() {
    return this == GROUP_BY || this == SELECT;
  }

  QueryException refuses(String construct) {
    return BindErrors.invalid(construct + " cannot stand in " + description, Span.NONE);
  }
}
