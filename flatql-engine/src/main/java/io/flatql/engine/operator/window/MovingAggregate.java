package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.window.frame.FrameIndex;
import io.flatql.engine.operator.window.frame.Frames;

/**
 * An aggregate that needs the values themselves, such as a quantile or a DISTINCT one, over any
 * frames. It needs memory for the rows that a batch's frames reach.
 */
final class MovingAggregate implements WindowEvaluation {
  private final FrameFinder finder;
  private final SlidingRows<FrameIndex> held;

  MovingAggregate(Segment segment, Aggregation aggregation, FrameFinder finder) {
    this.finder = finder;
    WorkingMemory results = segment.newMemory();
    held =
        new SlidingRows<>(
            segment,
            aggregation.inputs(),
            aggregation.rowFilter(),
            FrameIndex.bytesPerRow(aggregation),
            rows -> FrameIndex.of(aggregation, rows, results, segment.context().cancellation()));
  }

  @Override
  public Vector evaluate(CurrentRows rows) {
    Frames frames = finder.find(rows);
    FrameIndex index = held.cover(frames.lowest(), frames.highest());
    frames.renumber(held::local);
    return index.aggregate(frames);
  }
}
