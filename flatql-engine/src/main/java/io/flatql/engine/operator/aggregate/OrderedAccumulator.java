package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;

/** ORDER BY inside an aggregate: rows are held back, and passed on sorted. */
final class OrderedAccumulator extends WrappingAccumulator {
  private final Aggregation aggregation;
  private final ExecutionContext context;
  private final BatchStore store;

  OrderedAccumulator(Accumulator inner, Aggregation aggregation, ExecutionContext context) {
    super(inner);
    this.aggregation = aggregation;
    this.context = context;
    store = GroupedRows.newStore(aggregation, context);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    store.add(GroupedRows.of(groups, rows));
  }

  @Override
  void complete() {
    try (Operator sorted = GroupedRows.sorted(store, aggregation, false, context)) {
      for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
        GroupedRows.feed(rows, inner);
      }
    }
  }

  @Override
  public void close() {
    store.close();
    super.close();
  }
}
