package io.flatql.es.read.hits;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.DeferredOperator;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.es.pushdown.GeoDistance;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The first rows by {@code geo_distance}. The cluster may swap rows that are almost equally far, so
 * the engine sorts them again, and reads on until no row that is left could be among the first.
 *
 * @param order starts with the distance
 * @param firstRows reads that many rows in the cluster's order
 */
record NearestFirst(
    ExecutionContext context,
    List<Symbol> outputs,
    List<SortKey> order,
    GeoDistance distance,
    LongFunction<Operator> firstRows) {
  private static final int SPARE_ROWS = 3;
  private static final int GROWTH = 4;

  /** Reads the first {@code limit} rows, less the first {@code offset} of them. */
  Operator open(long limit, long offset) {
    long asked = limit > Limit.ALL / 2 ? Limit.ALL : limit + limit / 8 + SPARE_ROWS;
    Operator first = firstRows.apply(asked);
    Operator sorted = new DeferredOperator(outputs, () -> proven(first, asked, limit), first);
    return new LimitOperator(sorted, limit - offset, offset);
  }

  private Operator proven(Operator read, long asked, long limit) {
    BatchStore rows = new BatchStore(read.types(), context, "nearest rows");
    try (Operator sorted = new SortOperator(read, order, Limit.ALL, context)) {
      sorted.forEach(rows::add);
    }
    if (rows.rowCount() < asked
        || isClearlyBefore(metres(rows, limit - 1), metres(rows, asked - 1))) {
      return rows.drain(outputs);
    }
    rows.close();
    return proven(firstRows.apply(GROWTH * asked), GROWTH * asked, limit);
  }

  /** Rows without a point come last, and the cluster orders them exactly. */
  private boolean isClearlyBefore(@Nullable Double lastWanted, @Nullable Double lastRead) {
    return lastWanted == null
        || lastRead == null
        || distance.isLess(lastWanted, lastRead - 2 * GeoDistance.error(lastRead));
  }

  private @Nullable Double metres(BatchStore rows, long position) {
    long row = position;
    int batch = 0;
    while (row >= rows.batch(batch).rowCount()) {
      row -= rows.batch(batch++).rowCount();
    }
    Projection key = Projection.compile(List.of(distance.metres()), outputs);
    return (Double) key.evaluate(rows.batch(batch).slice((int) row, 1)).column(0).get(0);
  }
}
