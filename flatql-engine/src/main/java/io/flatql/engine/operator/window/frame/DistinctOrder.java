package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import java.util.List;

/**
 * Order statistics of the distinct values of a moving frame, by a Fenwick tree of those present.
 * Values that the aggregate's order leaves tied go in their own order.
 */
final class DistinctOrder extends FrameTracker implements FrameOrder {
  private final int[] sorted;
  private final int[] ranks;
  private final int[] tree;

  DistinctOrder(Aggregation aggregation, Batch rows, Cancellation cancellation) {
    super(DistinctValues.of(rows, cancellation), cancellation);
    List<SortKey> order =
        Items.concat(aggregation.order(), Items.map(aggregation.values(), SortKey::ascending));
    Batch distinct = rows.gather(values.firstRows(), values.count());
    sorted = KeyedRows.of(distinct, aggregation.columns(), order).sort(cancellation);
    ranks = KeyedRows.ranks(sorted);
    tree = new int[sorted.length + 1];
  }

  @Override
  public int moveTo(Frames frames, int row) {
    follow(frames, row);
    return distinctCount();
  }

  @Override
  public int rowAt(int rank) {
    int node = 0;
    int remaining = rank;
    for (int step = Integer.highestOneBit(sorted.length); step > 0; step >>>= 1) {
      if (node + step < tree.length && tree[node + step] <= remaining) {
        node += step;
        remaining -= tree[node];
      }
    }
    return values.firstRows()[sorted[node]];
  }

  @Override
  void changed(int row, int id, boolean entered) {
    if (occurrences(id) == (entered ? 1 : 0)) {
      for (int node = ranks[id] + 1; node < tree.length; node += node & -node) {
        tree[node] += entered ? 1 : -1;
      }
    }
  }
}
