package io.flatql.engine.operator.spill;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a store's batches in order. */
final class StoreReader implements Operator {
  private final BatchStore store;
  private final List<Symbol> layout;
  private final boolean ownsStore;
  private int position;

  StoreReader(BatchStore store, List<Symbol> layout, boolean ownsStore) {
    this.store = store;
    this.layout = layout;
    this.ownsStore = ownsStore;
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    if (position < store.batchCount()) {
      return store.batch(position++);
    }
    close();
    return null;
  }

  @Override
  public void close() {
    if (ownsStore) {
      store.close();
    }
  }
}
