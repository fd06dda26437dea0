package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.vector.Batch;

/** FILTER, and the skipping of NULLs. */
final class FilteredAccumulator extends WrappingAccumulator {
  private final RowFilter filter;

  FilteredAccumulator(Accumulator inner, RowFilter filter) {
    super(inner);
    this.filter = filter;
  }

  @Override
  public void add(int[] groups, Batch rows) {
    filter.feed(groups, rows, inner::add);
  }
}
