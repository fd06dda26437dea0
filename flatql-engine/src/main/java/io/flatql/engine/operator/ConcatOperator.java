package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of several inputs, one after another. Each is opened while the one before it is read.
 */
public final class ConcatOperator implements Operator {
  private final List<Symbol> layout;
  private final int openAtOnce;
  private final Deque<Supplier<Operator>> waiting;
  private final Deque<Operator> opened = new ArrayDeque<>();

  public ConcatOperator(List<Symbol> layout, List<Supplier<Operator>> inputs) {
    this(layout, inputs, 2);
  }

  /** Opens up to {@code openAtOnce} inputs ahead, so that their first requests overlap. */
  public ConcatOperator(List<Symbol> layout, List<Supplier<Operator>> inputs, int openAtOnce) {
    this.openAtOnce = openAtOnce;
    this.layout = layout;
    this.waiting = new ArrayDeque<>(inputs);
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    while (!waiting.isEmpty() || !opened.isEmpty()) {
      while (opened.size() < openAtOnce && !waiting.isEmpty()) {
        opened.add(waiting.remove().get());
      }
      Batch batch = opened.element().next();
      if (batch != null) {
        return batch;
      }
      opened.remove().close();
    }
    return null;
  }

  @Override
  public void close() {
    waiting.clear();
    opened.forEach(Operator::close);
    opened.clear();
  }
}
