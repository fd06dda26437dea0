package io.flatql.engine.exec;

import io.flatql.engine.data.context.BatchMemory;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.trace.StepTrace;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records an operator's rows and time. It also stops between batches on a cancellation, and is
 * closed with its context at the latest, even if opening the steps above it failed.
 */
final class ProfiledOperator implements Operator {
  private final Operator operator;
  private final StepTrace step;
  private final ExecutionContext context;
  private final BatchMemory memory;
  private final Runnable cleanUp;
  private boolean isClosed;

  ProfiledOperator(Operator operator, StepTrace step, ExecutionContext context) {
    this.operator = operator;
    this.step = step;
    this.context = context;
    this.memory = new BatchMemory(context);
    this.cleanUp = operator::close;
    context.onClose(cleanUp);
  }

  @Override
  public List<Symbol> layout() {
    return operator.layout();
  }

  @Override
  public @Nullable Batch next() {
    context.cancellation().check();
    long start = System.nanoTime();
    Batch batch = operator.next();
    step.add(batch == null ? 0 : batch.rowCount(), System.nanoTime() - start);
    return memory.count(batch);
  }

  @Override
  public void close() {
    context.forget(cleanUp);
    memory.close();
    // Operators close their inputs early and again at the end, which would walk the plan each time.
    if (!isClosed) {
      isClosed = true;
      operator.close();
    }
  }
}
