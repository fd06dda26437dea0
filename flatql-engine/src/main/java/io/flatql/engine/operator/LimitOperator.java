package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Skips some rows and keeps some more. It closes its input as soon as it has them. */
public final class LimitOperator implements Operator {
  private final Operator input;
  private long toKeep;
  private long toSkip;

  public LimitOperator(Operator input, long count, long offset) {
    this.input = input;
    this.toKeep = count;
    this.toSkip = offset;
  }

  @Override
  public List<Symbol> layout() {
    return input.layout();
  }

  @Override
  public @Nullable Batch next() {
    Batch kept = null;
    while (kept == null && toKeep > 0) {
      Batch batch = input.next();
      if (batch == null) {
        return null;
      }
      int from = (int) Math.min(toSkip, batch.rowCount());
      int count = (int) Math.min(toKeep, batch.rowCount() - from);
      toSkip -= from;
      toKeep -= count;
      kept = count == 0 ? null : batch.slice(from, count);
    }
    if (toKeep == 0) {
      input.close();
    }
    return kept;
  }

  @Override
  public void close() {
    input.close();
  }
}
