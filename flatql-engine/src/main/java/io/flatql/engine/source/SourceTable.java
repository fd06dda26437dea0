package io.flatql.engine.source;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.planner.catalog.Table;

/** A table that the engine can read. All reads of it by one statement see the same rows. */
public interface SourceTable extends Table {
  /** Says, before the first read, that the statement may read this table more than once. */
  default void expectSeveralReads() {}

  /**
   * Whether a {@link KeyFilter} can save the source any work. If not, keys are not collected for
   * it.
   */
  default boolean usesKeys() {
    return true;
  }

  /** Prepares to read the table. Sends nothing. */
  TableScan scan(ScanRequest request, ExecutionContext context);
}
