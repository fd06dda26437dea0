package io.flatql.engine.run;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator that its context closes at the latest, and that a cancellation stops between batches.
 */
final class OwnedOperator implements Operator {
  private final Operator operator;
  private final ExecutionContext context;
  private final Runnable cleanUp;

  OwnedOperator(Operator operator, ExecutionContext context) {
    this.operator = operator;
    this.context = context;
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
    return operator.next();
  }

  @Override
  public void close() {
    context.forget(cleanUp);
    operator.close();
  }
}
