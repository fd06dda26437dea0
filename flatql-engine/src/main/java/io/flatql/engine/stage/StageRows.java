package io.flatql.engine.stage;

import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.SuppliedRows;
import java.util.List;
import java.util.Optional;

/**
 * The result of a stage.
 *
 * @param node stands for the rows in a logical plan
 * @param rowCount exact, unless the statement is only explained
 * @param origin the tables that the rows came from
 * @param selective whether the rows are only part of those tables
 * @param contents empty if the statement is only explained
 */
public record StageRows(
    SuppliedRows node,
    long rowCount,
    String origin,
    boolean selective,
    Optional<StageContents> contents) {
  /** Whether the stage ran and gave no row. */
  public boolean isEmpty() {
    return contents.isPresent() && rowCount == 0;
  }

  /** The same rows under other symbols. */
  public StageRows as(List<Symbol> outputs) {
    return new StageRows(
        new SuppliedRows(node.slot(), outputs),
        rowCount,
        origin,
        selective,
        contents.map(rows -> rows.as(outputs)));
  }

  /** Frees rows that no plan will read. */
  public void discard() {
    contents.ifPresent(rows -> rows.store().close());
  }
}
