package io.flatql.engine.expression;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.context.FunctionLimits.ResultTooLargeException;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;
import java.util.List;

/**
 * Evaluates expressions over a batch, in halves if their functions would build too much at once.
 */
final class BoundedEvaluation {
  private BoundedEvaluation() {}

  /** One column per node. The results themselves must be within the limit. */
  static Batch project(Batch batch, List<Node> nodes) {
    FunctionLimits limits = FunctionLimits.current();
    limits.endBatch();
    try {
      return RowSelection.all(batch).project(nodes);
    } catch (ResultTooLargeException tooLarge) {
      int half = half(batch, tooLarge);
      Batch first = project(batch.slice(0, half), nodes);
      Batch second = project(batch.slice(half, batch.rowCount() - half), nodes);
      limits.endBatch();
      limits.willProduce((double) first.byteSize() + second.byteSize());
      return Batch.concat(Items.map(first.columns(), Vector::type), List.of(first, second));
    }
  }

  /** One value for each of the rows, which are some of the batch's. */
  static Vector evaluate(Batch batch, int[] rows, int count, Node node) {
    FunctionLimits.current().endBatch();
    try {
      return node.evaluate(RowSelection.all(batch).subset(rows, count));
    } catch (ResultTooLargeException tooLarge) {
      return project(batch.gather(rows, count), List.of(node)).column(0);
    }
  }

  private static int half(Batch batch, ResultTooLargeException tooLarge) {
    if (batch.rowCount() < 2) {
      throw tooLarge;
    }
    return batch.rowCount() / 2;
  }
}
