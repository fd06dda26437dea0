package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import java.util.List;

/** The sort keys of some rows, with their order. */
public record KeyedRows(Batch keys, RowOrder order) {
  /** The keys of rows of these columns, which include the expression of each key. */
  public static KeyedRows of(Batch rows, List<Expr> columns, List<SortKey> order) {
    int[] positions = order.stream().map(SortKey::expr).mapToInt(columns::indexOf).toArray();
    return new KeyedRows(rows.select(positions), RowOrder.of(order));
  }

  /** The numbers of the rows in order. */
  int[] sort(Cancellation cancellation) {
    return order.sort(keys, cancellation);
  }

  /** Each row's place in a sorted list of them. */
  static int[] ranks(int[] sorted) {
    int[] ranks = new int[sorted.length];
    for (int rank = 0; rank < sorted.length; rank++) {
      ranks[sorted[rank]] = rank;
    }
    return ranks;
  }
}
