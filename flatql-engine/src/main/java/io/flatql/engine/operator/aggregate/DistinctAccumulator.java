package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** DISTINCT inside an aggregate: each row is passed on the first time that its group has it. */
final class DistinctAccumulator extends WrappingAccumulator {
  private final HashAggregation seen;

  DistinctAccumulator(Accumulator inner, List<SqlType> columns, ExecutionContext context) {
    super(inner);
    List<SqlType> types = GroupedRows.types(columns);
    seen = new HashAggregation(types, types.size(), List.of(), context);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    Batch fresh = seen.add(GroupedRows.of(groups, rows));
    if (fresh != null) {
      GroupedRows.feed(fresh, inner);
    }
  }

  @Override
  void complete() {
    for (Batch fresh = seen.next(); fresh != null; fresh = seen.next()) {
      GroupedRows.feed(fresh, inner);
    }
  }

  @Override
  public void close() {
    seen.close();
    super.close();
  }
}
