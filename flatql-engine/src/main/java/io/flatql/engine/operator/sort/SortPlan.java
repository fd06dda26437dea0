package io.flatql.engine.operator.sort;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.util.List;

/**
 * What is sorted, and how.
 *
 * @param layout the input's columns, followed by the keys that are computed from them
 * @param keyColumns the position of each key in the layout
 */
record SortPlan(
    List<Symbol> layout,
    List<Integer> keyColumns,
    RowOrder order,
    long limit,
    ExecutionContext context) {
  static final String OWNER = "sort";

  List<SqlType> types() {
    return Items.map(layout, Symbol::type);
  }

  Batch keys(Batch rows) {
    return new Batch(Items.map(keyColumns, rows::column), rows.rowCount());
  }

  SortedRows sort(HeldRows rows) {
    return new SortedRows(rows, order.sort(rows.select(keyColumns), context.cancellation()), limit);
  }
}
