package io.flatql.engine.join;

import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.RowWidths;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Rows of one side of a join, with their sizes. */
record MeasuredBatch(Batch batch, RowWidths widths) {
  static MeasuredBatch of(Batch batch) {
    return new MeasuredBatch(batch, new RowWidths(batch));
  }

  /** No rows: the partner of rows that have none. */
  static MeasuredBatch empty(List<Symbol> layout) {
    return of(Batch.empty(Exprs.map(layout, Symbol::type)));
  }

  int rowCount() {
    return batch.rowCount();
  }
}
