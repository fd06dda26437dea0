package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.fold.ChoiceFold;
import io.flatql.engine.operator.aggregate.fold.CountFold;
import io.flatql.engine.operator.aggregate.fold.Fold;
import io.flatql.engine.operator.aggregate.fold.ReduceFold;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** Counts each value of each group, and chooses the most frequent: on a tie, the first to come. */
final class ModeAccumulator extends WrappingAccumulator {
  private static final int KEY_COUNT = 2;

  private final HashAggregation frequencies;
  private final WorkingMemory memory;
  private long rowsSeen;

  ModeAccumulator(SqlType type, ExecutionContext context) {
    super(new FoldAccumulator(mostFrequent(type)));
    frequencies =
        new HashAggregation(
            GroupedRows.types(List.of(type, ScalarType.BIGINT)),
            KEY_COUNT,
            List.of(
                new HashAggregation.Measure(new int[0], () -> new FoldAccumulator(new CountFold())),
                new HashAggregation.Measure(
                    new int[] {KEY_COUNT},
                    () ->
                        new FoldAccumulator(
                            new ReduceFold(ScalarType.BIGINT, ReduceFold.Operation.MIN)))),
            context);
    memory = new WorkingMemory(context, HashAggregation.OWNER);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    long[] arrivals = new long[rows.rowCount()];
    for (int i = 0; i < arrivals.length; i++) {
      arrivals[i] = rowsSeen++;
    }
    Vector arrival = new LongVector(ScalarType.BIGINT, arrivals.length, arrivals, null);
    frequencies.add(
        GroupedRows.of(groups, new Batch(List.of(rows.column(0), arrival), arrivals.length)));
  }

  @Override
  void complete() {
    long reservedByOwner = inner.bytesFor(0);
    for (Batch counted = frequencies.next(); counted != null; counted = frequencies.next()) {
      GroupedRows.feed(counted, inner);
      memory.require(inner.bytesFor(0) - reservedByOwner);
    }
  }

  @Override
  public void close() {
    frequencies.close();
    memory.close();
  }

  private static Fold mostFrequent(SqlType type) {
    Symbol frequency = new Symbol("frequency", ScalarType.BIGINT);
    Symbol arrival = new Symbol("arrival", ScalarType.BIGINT);
    return new ChoiceFold(
        List.of(new Symbol("value", type), frequency, arrival),
        List.of(new SortKey(frequency, true, false), SortKey.ascending(arrival)),
        false);
  }
}
