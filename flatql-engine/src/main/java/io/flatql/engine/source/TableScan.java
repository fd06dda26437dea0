package io.flatql.engine.source;

import io.flatql.engine.operator.Operator;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * The ways to answer a {@link ScanRequest}. The source grades each condition as exact, a superset
 * or not pushable, and itself checks the last two with the engine's filter. An operator that it
 * returns has sent its first request already, so that independent reads overlap.
 */
public interface TableScan {
  /** Starts to estimate how many rows a read would fetch. The supplier waits for it. */
  LongSupplier estimateRows();

  /** Starts to estimate how many distinct values a column has in those rows. */
  default LongSupplier estimateDistinct(Symbol column) {
    return estimateRows();
  }

  /**
   * Where to cut the rows into about so many even parts: ascending positions above 0, in the terms
   * of {@link SourcePredicate.Positions}. With none, the rows stay in one part.
   */
  default List<Long> boundaries(int parts) {
    return List.of();
  }

  /** Reads the rows in any order. It may end once it has given as many as are demanded. */
  Operator read(Demand demand);

  /**
   * Reads the demanded number of first rows in exactly this order, if the source can find them
   * itself.
   */
  default Optional<Operator> readSorted(List<SortKey> order, Demand demand) {
    return Optional.empty();
  }

  /**
   * Aggregates the rows, if the source can do so exactly. The result has the keys and then the
   * calls. It is partial: a group may come in several rows, or in none if it is empty, and the
   * engine merges them.
   *
   * @param calls plain calls of count, sum, min and max
   */
  default Optional<Operator> aggregate(Map<Symbol, Expr> keys, Map<Symbol, AggregateCall> calls) {
    return Optional.empty();
  }
}
