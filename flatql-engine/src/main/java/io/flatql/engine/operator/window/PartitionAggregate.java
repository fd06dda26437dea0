package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.Accumulator;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import java.util.List;

/** An aggregate whose frame is the whole partition: the partitions are grouped as by GROUP BY. */
final class PartitionAggregate implements WindowEvaluation {
  private final Segment segment;
  private final Vector results;
  private final WorkingMemory repeated;

  PartitionAggregate(Segment segment, Aggregation aggregation) {
    this.segment = segment;
    repeated = segment.newMemory();
    SegmentColumns inputs = segment.columns(aggregation.inputs());
    int count = segment.partitions().countBefore(segment.rowCount());
    try (Accumulator accumulator = aggregation.accumulator(segment.context())) {
      accumulator.ensure(count);
      int position = 0;
      while (position < segment.rowCount()) {
        Batch rows = inputs.pageAt(position).rows();
        accumulator.add(segment.partitionNumbers(position, rows.rowCount()), rows);
        position += rows.rowCount();
      }
      results = accumulator.results(0, count);
    }
    segment.newMemory().require(results.byteSize());
  }

  @Override
  public Vector evaluate(CurrentRows rows) {
    return PagedRows.of(new Batch(List.of(results), results.length()))
        .gather(results.type(), segment.partitionNumbers(rows.position(0), rows.count()), repeated);
  }
}
