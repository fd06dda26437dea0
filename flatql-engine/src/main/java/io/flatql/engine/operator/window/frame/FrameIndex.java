package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.aggregate.fold.CountFold;
import io.flatql.engine.operator.aggregate.fold.Fold;

/** Computes an aggregate over any frames of the rows that it was built from. */
public interface FrameIndex {
  Vector aggregate(Frames frames);

  /** The index that suits an aggregate, over rows of its columns. A fold must be DISTINCT. */
  static FrameIndex of(
      Aggregation aggregation, Batch rows, WorkingMemory results, Cancellation cancellation) {
    if (aggregation.method() instanceof Aggregation.Folded folded) {
      Fold fold = folded.fold().get();
      return fold instanceof CountFold
          ? new DistinctCounts(rows, cancellation)
          : new DistinctFoldTree(fold, rows, cancellation);
    }
    if (aggregation.method() instanceof Aggregation.Picked picked) {
      return new FramePicks(
          picked.picker(), rows, order(aggregation, rows, cancellation), results, cancellation);
    }
    return new FrameModes(aggregation, rows, results, cancellation);
  }

  /** The most memory per row that the index of an aggregate takes, beside the rows. */
  static int bytesPerRow(Aggregation aggregation) {
    int slotBytes =
        aggregation.method() instanceof Aggregation.Folded folded
            ? folded.fold().get().slotBytes()
            : 0;
    if (aggregation.distinct() || aggregation.method() instanceof Aggregation.Mode) {
      return 3 * slotBytes + DistinctValues.BYTES_PER_ROW + SortedOrder.BYTES_PER_ROW;
    }
    return aggregation.order().isEmpty() ? Integer.BYTES : SortedOrder.BYTES_PER_ROW;
  }

  private static FrameOrder order(Aggregation aggregation, Batch rows, Cancellation cancellation) {
    if (aggregation.distinct()) {
      return new DistinctOrder(aggregation, rows, cancellation);
    }
    return aggregation.order().isEmpty()
        ? new FrameOrder.Positional()
        : new SortedOrder(
            KeyedRows.of(rows, aggregation.columns(), aggregation.order()), cancellation);
  }
}
