package io.flatql.engine.source;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.KeyFilter;
import java.util.Optional;
import java.util.function.Supplier;

/** A table that the engine can read. Each read sees it at one moment. */
public interface SourceTable extends Table {
  /** From now on every read of the table sees one snapshot, even a read of a single request. */
  default void pinSnapshot() {}

  /** The row counts that earlier statements met, if the source keeps them. */
  default Optional<RowCountHistory> history() {
    return Optional.empty();
  }

  /**
   * Whether a {@link KeyFilter} can save the source any work. If not, keys are not collected for
   * it.
   */
  default boolean usesKeys() {
    return true;
  }

  /** Whether the source does so much work for each cell that no unwanted row should have one. */
  default boolean isCostly(TableColumn column) {
    return false;
  }

  /** Whether the column is that of a {@link SourcePredicate.Nearest}. */
  default boolean findsNeighbours(TableColumn column) {
    return false;
  }

  /**
   * Tells the table of one of the statement's own scans, before any scan is prepared. The planner
   * also prepares scans with fewer conditions, but never needs a row that none of its own has.
   */
  default void expect(Supplier<ScanRequest> scan) {}

  /** Prepares to read the table. Sends nothing. */
  TableScan scan(ScanRequest request, ExecutionContext context);
}
