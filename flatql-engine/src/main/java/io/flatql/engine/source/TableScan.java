package io.flatql.engine.source;

import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * A table under the conditions of a {@link ScanRequest}, to which the engine offers work. Whatever
 * the source accepts, its rows meet all the conditions: it checks the remainder with the engine's
 * filter.
 */
public interface TableScan {
  /** The conditions that the source does not apply exactly, each with its grade. */
  Map<Expr, Grade> remainder();

  /** Accepts or declines the work, and sends nothing. {@link Work.AnyRows} is always accepted. */
  PushdownResult offer(Work work);

  /** Starts to estimate how many rows a read would fetch. The supplier waits for it. */
  LongSupplier estimateRows();

  /** Starts to estimate how many distinct values a column has in those rows. */
  default LongSupplier estimateDistinct(Symbol column) {
    return estimateRows();
  }

  /** The same for a sample of the rows, so that it costs little however many they are. */
  default LongSupplier sampleDistinct(Symbol column) {
    return estimateDistinct(column);
  }

  /** How many parts of the table each send their own groups for the source to merge. */
  default int shards() {
    return 1;
  }

  /**
   * Where to cut the rows into about {@code parts} even parts: ascending positions above 0, in the
   * terms of {@link SourcePredicate.Positions}. With none, the rows stay in one part.
   */
  default List<Long> boundaries(int parts) {
    return List.of();
  }
}
