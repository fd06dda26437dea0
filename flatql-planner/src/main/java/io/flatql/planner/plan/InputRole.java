package io.flatql.planner.plan;

/** How a node's result depends on the rows of one of its inputs. */
public enum InputRole {
  /** Each row is treated on its own, so some of the rows give just the results of those rows. */
  ROW_BY_ROW,
  /** The same, but for the rows of the other side that match nothing, which get NULLs. */
  NULL_PADDED,
  /** What becomes of a row depends on the other rows. */
  WHOLE;

  /** The role of a node's child, by its position in {@link PlanNode#children()}. */
  public static InputRole of(PlanNode node, int child) {
    if (node instanceof LogicalJoin join) {
      if (join.kind() == JoinKind.INNER || (child == 0 && join.kind() != JoinKind.FULL)) {
        return ROW_BY_ROW;
      }
      return join.kind() == JoinKind.LEFT ? NULL_PADDED : WHOLE;
    }
    if (node instanceof AsofJoin join) {
      return child == 0 && join.kind() != JoinKind.FULL ? ROW_BY_ROW : WHOLE;
    }
    if (node instanceof Window window) {
      return window.onlyIdentifiesRows() ? ROW_BY_ROW : WHOLE;
    }
    return node instanceof Filter || node instanceof Project || node instanceof Unnest
        ? ROW_BY_ROW
        : WHOLE;
  }
}
