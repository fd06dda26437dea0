package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.fold.Fold;
import java.util.stream.IntStream;

/**
 * Folds the distinct values of a moving frame. A tree has a leaf per value, which is empty while
 * the frame lacks the value, so that its root is the result.
 */
final class DistinctFoldTree extends FrameTracker implements FrameIndex {
  private static final int ROOT = 1;

  private final Fold fold;
  private final int leaves;
  private final int firstValue;
  private final int firstOutput;
  private int outputs;

  DistinctFoldTree(Fold fold, Batch rows, Cancellation cancellation) {
    super(DistinctValues.of(rows, cancellation), cancellation);
    this.fold = fold;
    leaves = Math.max(1, values.count());
    firstValue = 2 * leaves;
    firstOutput = 3 * leaves;
    fold.resize(firstOutput);
    fold.add(
        IntStream.range(firstValue, firstValue + values.count()).toArray(),
        rows.gather(values.firstRows(), values.count()));
  }

  @Override
  public Vector aggregate(Frames frames) {
    if (frames.count() > outputs) {
      outputs = frames.count();
      fold.resize(firstOutput + outputs);
    }
    for (int row = 0; row < frames.count(); row++) {
      follow(frames, row);
      fold.copy(firstOutput + row, ROOT);
    }
    return fold.results(firstOutput, frames.count());
  }

  @Override
  void changed(int row, int id, boolean entered) {
    if (occurrences(id) != (entered ? 1 : 0)) {
      return;
    }
    fold.clear(leaves + id);
    if (entered) {
      fold.copy(leaves + id, firstValue + id);
    }
    for (int node = (leaves + id) >>> 1; node >= ROOT; node >>>= 1) {
      fold.copy(node, 2 * node);
      fold.merge(node, 2 * node + 1);
    }
  }
}
