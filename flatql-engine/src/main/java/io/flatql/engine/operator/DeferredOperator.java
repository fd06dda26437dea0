package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses its input when the first rows are asked for, so that opening it waits for nothing. */
public final class DeferredOperator implements Operator {
  private final List<Symbol> layout;
  private final Operator started;
  private final Supplier<Operator> choice;
  private @Nullable Operator input;

  /**
   * Defers the choice.
   *
   * @param started a read that is under way, which is closed here if the choice is never made
   */
  public DeferredOperator(List<Symbol> layout, Supplier<Operator> choice, Operator started) {
    this.layout = layout;
    this.choice = choice;
    this.started = started;
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    if (input == null) {
      input = choice.get();
    }
    return input.next();
  }

  @Override
  public void close() {
    (input == null ? started : input).close();
  }
}
