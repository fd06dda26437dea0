package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A step of a running statement, pulled by one thread at a time. Batches are immutable, so whoever
 * gets one may keep it, after reserving its memory. An operator owns its inputs.
 */
public interface Operator extends AutoCloseable {
  /** The columns of its batches, by position. */
  List<Symbol> layout();

  /** The next rows, at least one, or null from the end on. */
  @Nullable Batch next();

  /**
   * Frees all that it and its inputs hold. It runs after success, failure and cancellation, may run
   * twice, and does not throw.
   */
  @Override
  void close();

  /** Hands over all the batches that are left. */
  default void forEach(Consumer<Batch> consumer) {
    for (Batch batch = next(); batch != null; batch = next()) {
      consumer.accept(batch);
    }
  }

  default List<SqlType> types() {
    return Items.map(layout(), Symbol::type);
  }
}
