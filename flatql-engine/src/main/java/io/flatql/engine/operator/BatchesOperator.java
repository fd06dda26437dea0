package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives batches that are already in hand. */
public final class BatchesOperator implements Operator {
  private final List<Symbol> layout;
  private final Deque<Batch> batches = new ArrayDeque<>();

  public BatchesOperator(List<Symbol> layout, List<Batch> batches) {
    this.layout = layout;
    batches.stream().filter(batch -> batch.rowCount() > 0).forEach(this.batches::add);
  }

  public static Operator empty(List<Symbol> layout) {
    return new BatchesOperator(layout, List.of());
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    return batches.poll();
  }

  @Override
  public void close() {
    batches.clear();
  }
}
