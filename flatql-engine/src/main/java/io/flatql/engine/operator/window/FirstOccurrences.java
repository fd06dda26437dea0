package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.aggregate.AggregateFunctions;
import io.flatql.engine.operator.aggregate.AggregateOperator;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.RowFilter;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a running DISTINCT aggregate takes in: those whose values have not yet occurred in
 * their partition. It finds them as the least position per group of a GROUP BY, which can spill.
 */
final class FirstOccurrences implements Operator {
  private final Segment segment;
  private final SegmentColumns inputs;
  private final RowFilter filter;
  private final List<Symbol> keys;
  private final Symbol positions = new Symbol("position", ScalarType.BIGINT);
  private int position;

  private FirstOccurrences(Segment segment, Aggregation aggregation) {
    this.segment = segment;
    inputs = segment.columns(aggregation.inputs());
    filter = aggregation.rowFilter();
    keys =
        Items.map(
            Items.concat(aggregation.types(), List.of(ScalarType.BIGINT)),
            type -> new Symbol("key", type));
  }

  /** A bit per row of the segment. */
  static long[] find(Segment segment, Aggregation aggregation) {
    segment.newMemory().require(RankSelectBitmap.bytesFor(segment.rowCount()));
    long[] bits = new long[Validity.words(segment.rowCount())];
    FirstOccurrences rows = new FirstOccurrences(segment, aggregation);
    Map<Symbol, AggregateCall> least =
        Map.of(rows.positions.fresh(), AggregateFunctions.least(rows.positions));
    try (Operator groups =
        new AggregateOperator(rows, Plans.zip(rows.keys, rows.keys), least, segment.context())) {
      groups.forEach(
          batch -> {
            long[] firsts = ((LongVector) batch.column(rows.keys.size())).values();
            for (int row = 0; row < batch.rowCount(); row++) {
              Validity.set(bits, (int) firsts[row]);
            }
          });
    }
    return bits;
  }

  @Override
  public List<Symbol> layout() {
    return Items.concat(keys, List.of(positions));
  }

  @Override
  public @Nullable Batch next() {
    while (position < segment.rowCount()) {
      Batch rows = inputs.rowsFrom(position, segment.rowCount());
      IntStream numbers = IntStream.range(position, position + rows.rowCount());
      Batch numbered =
          filter
              .columns(rows)
              .append(
                  List.of(
                      longs(Arrays.stream(segment.partitionNumbers(position, rows.rowCount()))),
                      longs(numbers)));
      position += rows.rowCount();
      int[] kept = filter.select(rows);
      if (kept == null || kept.length > 0) {
        return kept == null ? numbered : numbered.gather(kept, kept.length);
      }
    }
    return null;
  }

  @Override
  public void close() {
    position = segment.rowCount();
  }

  private static Vector longs(IntStream numbers) {
    long[] values = numbers.asLongStream().toArray();
    return new LongVector(ScalarType.BIGINT, values.length, values, null);
  }
}
