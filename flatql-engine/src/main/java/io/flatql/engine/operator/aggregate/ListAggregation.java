package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.fold.Fold;
import io.flatql.engine.operator.aggregate.pick.Picker;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Computes an aggregate for each list of a batch. The elements are in memory, so nothing spills.
 */
public final class ListAggregation {
  private final Aggregation aggregation;
  private final int listCount;
  private final int[] owners;
  private final Batch elements;

  /**
   * Keeps the elements that count.
   *
   * @param owners the list of each element, in ascending order
   * @param inputs the aggregation's inputs, for each element
   */
  public ListAggregation(Aggregation aggregation, int[] owners, int listCount, Batch inputs) {
    int[] kept =
        IntStream.range(0, owners.length)
            .filter(at -> counts(aggregation, inputs, at))
            .filter(aggregation.distinct() ? firstOfEach(owners, inputs) : at -> true)
            .toArray();
    this.aggregation = aggregation;
    this.listCount = listCount;
    this.owners = Arrays.stream(kept).map(at -> owners[at]).toArray();
    Batch columns =
        new Batch(inputs.columns().subList(0, aggregation.columns().size()), owners.length);
    this.elements = kept.length == owners.length ? columns : columns.gather(kept, kept.length);
  }

  public Vector results() {
    if (aggregation.method() instanceof Aggregation.Folded folded) {
      Fold fold = folded.fold().get();
      FunctionLimits.current().willProduce((double) listCount * fold.slotBytes());
      fold.resize(listCount);
      fold.add(owners, elements);
      return fold.results(0, listCount);
    }
    return aggregation.method() instanceof Aggregation.Picked picked
        ? pick(picked.picker())
        : modes();
  }

  /** An aggregate of a list has no FILTER of its own, so a condition is the constant FALSE. */
  private static boolean counts(Aggregation aggregation, Batch inputs, int at) {
    for (int i = 0; i < aggregation.required(); i++) {
      if (inputs.column(i).isNull(at)) {
        return false;
      }
    }
    return !aggregation.rowFilter().hasCondition();
  }

  private static IntPredicate firstOfEach(int[] owners, Batch inputs) {
    int[] ids = number(owners, inputs.column(0));
    boolean[] isSeen = new boolean[ids.length];
    return at -> {
      boolean isFirst = !isSeen[ids[at]];
      isSeen[ids[at]] = true;
      return isFirst;
    };
  }

  /** A number for each element, which it shares with the equal elements of its own list. */
  private static int[] number(int[] owners, Vector values) {
    Batch pairs = GroupedRows.of(owners, new Batch(List.of(values), owners.length));
    int[] ids = new int[owners.length];
    GroupTable.of(Items.map(pairs.columns(), Vector::type)).add(pairs, ids);
    return ids;
  }

  private Vector pick(Picker picker) {
    int[] sizes = new int[listCount];
    for (int owner : owners) {
      sizes[owner]++;
    }
    int[] order = inOrder();
    IntStream.Builder picks = IntStream.builder();
    int start = 0;
    for (int size : sizes) {
      FunctionLimits.current()
          .willProduce((double) picker.picks(size) * (Integer.BYTES + picker.bytesPerPick()));
      for (int pick = 0; pick < picker.picks(size); pick++) {
        picks.add(order[start + picker.rank(size, pick)]);
      }
      start += size;
    }
    int[] picked = picks.build().toArray();
    return picker.finish(elements.column(0).gather(picked, picked.length), sizes);
  }

  private int[] inOrder() {
    IntStream positions = IntStream.range(0, owners.length);
    if (aggregation.order().isEmpty()) {
      return positions.toArray();
    }
    Comparator<Integer> order = Comparator.comparingInt(at -> owners[at]);
    for (SortKey key : aggregation.order()) {
      Vector values = elements.column(aggregation.columns().indexOf(key.expr()));
      Comparator<Integer> ascending = (left, right) -> values.compare(left, values, right);
      order = order.thenComparing(key.descending() ? ascending.reversed() : ascending);
    }
    FunctionLimits.current().willBox(owners.length);
    return positions.boxed().sorted(order).mapToInt(Integer::intValue).toArray();
  }

  /** On a tie, the value that comes first wins. */
  private Vector modes() {
    int[] ids = number(owners, elements.column(0));
    int[] frequencies = new int[owners.length];
    for (int id : ids) {
      frequencies[id]++;
    }
    int[] best = new int[listCount];
    Arrays.fill(best, -1);
    for (int at = 0; at < owners.length; at++) {
      if (best[owners[at]] < 0 || frequencies[ids[at]] > frequencies[ids[best[owners[at]]]]) {
        best[owners[at]] = at;
      }
    }
    return elements.column(0).gather(best, listCount);
  }
}
