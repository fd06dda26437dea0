package io.flatql.engine.window.frame;

import io.flatql.engine.aggregate.fold.Fold;
import io.flatql.engine.context.Cancellation;
import io.flatql.engine.context.ExecutionOptions;
import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.Vector;
import java.util.stream.IntStream;

/**
 * A segment tree of a fold's states. Row i is slot n + i, and slot k merges slots 2k and 2k + 1, so
 * that any frame is a logarithmic number of slots, which are merged from left to right.
 */
final class FoldTree implements FrameIndex {
  private static final int NODES_PER_CHECK = 1 << 16;

  private final Fold fold;
  private final int leaves;
  private final int[] rightNodes = new int[Integer.SIZE];
  private int outputs;

  FoldTree(Fold fold, Batch rows, Cancellation cancellation) {
    this.fold = fold;
    leaves = rows.rowCount();
    outputs = Math.min(leaves, ExecutionOptions.DEFAULT_BATCH_ROWS);
    fold.resize(2 * leaves + outputs);
    fold.add(IntStream.range(leaves, 2 * leaves).toArray(), rows);
    for (int node = leaves - 1; node > 0; node--) {
      if (node % NODES_PER_CHECK == 0) {
        cancellation.check();
      }
      fold.copy(node, 2 * node);
      fold.merge(node, 2 * node + 1);
    }
  }

  @Override
  public Vector aggregate(Frames frames) {
    if (frames.count() > outputs) {
      outputs = frames.count();
      fold.resize(2 * leaves + outputs);
    }
    for (int row = 0; row < frames.count(); row++) {
      int output = 2 * leaves + row;
      fold.clear(output);
      for (int piece = 0; piece < frames.pieces(); piece++) {
        mergeRange(output, frames.start(row, piece), frames.end(row, piece));
      }
    }
    return fold.results(2 * leaves, frames.count());
  }

  private void mergeRange(int output, int start, int end) {
    int pending = 0;
    for (int left = start + leaves, right = end + leaves; left < right; left >>>= 1, right >>>= 1) {
      if ((left & 1) != 0) {
        fold.merge(output, left++);
      }
      rightNodes[pending] = right - 1;
      pending += right & 1;
    }
    while (pending > 0) {
      fold.merge(output, rightNodes[--pending]);
    }
  }
}
