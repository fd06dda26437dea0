package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Rows that carry their group's number as a first column, so that they can be stored or sorted. */
final class GroupedRows {
  private GroupedRows() {}

  static List<SqlType> types(List<SqlType> columns) {
    return Items.concat(List.of(ScalarType.INTEGER), columns);
  }

  static BatchStore newStore(Aggregation aggregation, ExecutionContext context) {
    return new BatchStore(types(aggregation.types()), context, HashAggregation.OWNER);
  }

  static Batch of(int[] groups, Batch rows) {
    long[] numbers = new long[rows.rowCount()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = groups[i];
    }
    Vector first = new LongVector(ScalarType.INTEGER, numbers.length, numbers, null);
    return new Batch(Items.concat(List.of(first), rows.columns()), numbers.length);
  }

  static void feed(Batch grouped, Accumulator accumulator) {
    long[] numbers = ((LongVector) grouped.column(0)).values();
    int[] groups = new int[grouped.rowCount()];
    for (int i = 0; i < groups.length; i++) {
      groups[i] = (int) numbers[i];
    }
    List<Vector> columns = grouped.columns();
    accumulator.add(groups, new Batch(columns.subList(1, columns.size()), groups.length));
  }

  /** Drains a store in the order of the aggregate, within each group or across them all. */
  static Operator sorted(
      BatchStore store, Aggregation aggregation, boolean byGroup, ExecutionContext context) {
    List<Symbol> layout = Items.map(store.types(), type -> new Symbol("value", type));
    List<SortKey> keys = new ArrayList<>();
    if (byGroup) {
      keys.add(SortKey.ascending(layout.get(0)));
    }
    List<Expr> columns = aggregation.columns();
    for (SortKey key : aggregation.order()) {
      keys.add(key.map(expr -> layout.get(1 + columns.indexOf(expr))));
    }
    Operator rows = store.drain(layout);
    return keys.isEmpty() ? rows : new SortOperator(rows, keys, Limit.ALL, context);
  }
}
