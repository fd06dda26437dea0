package io.flatql.engine.fetch;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.planner.expression.KeySet;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Distinct join keys, held as a vector and boxed only as a source reads them. */
final class FetchedKeys implements KeySet {
  private final Vector keys;
  private final int total;
  private final String origin;
  private final boolean selective;
  private final boolean placeholder;

  FetchedKeys(Vector keys, String origin, boolean selective, boolean placeholder) {
    this(keys, keys.length(), origin, selective, placeholder);
  }

  private FetchedKeys(
      Vector keys, int total, String origin, boolean selective, boolean placeholder) {
    this.keys = keys;
    this.total = total;
    this.origin = origin;
    this.selective = selective;
    this.placeholder = placeholder;
  }

  /** Whether the keys come from part of a table, and so will match only part of another. */
  boolean isSelective() {
    return selective;
  }

  Vector vector() {
    return keys;
  }

  /** At most that many keys, evenly spread. */
  FetchedKeys sample(int most) {
    int count = Math.min(most, keys.length());
    int[] rows =
        IntStream.range(0, count).map(i -> (int) ((long) i * keys.length() / count)).toArray();
    return new FetchedKeys(keys.gather(rows, count), origin, selective, placeholder);
  }

  /** The keys in order, so that each batch has a range of its own, cut into batches. */
  List<FetchedKeys> inBatches(int size, Cancellation cancellation) {
    int[] order =
        RowOrder.ascending(1, false).sort(new Batch(List.of(keys), keys.length()), cancellation);
    List<FetchedKeys> batches = new ArrayList<>();
    for (int from = 0; from < order.length; from += size) {
      int[] rows = Arrays.copyOfRange(order, from, Math.min(order.length, from + size));
      batches.add(
          new FetchedKeys(keys.gather(rows, rows.length), total, origin, selective, placeholder));
    }
    return batches;
  }

  @Override
  public int total() {
    return total;
  }

  @Override
  public List<Object> values() {
    return new AbstractList<>() {
      @Override
      public Object get(int index) {
        return Objects.requireNonNull(keys.get(Objects.checkIndex(index, keys.length())));
      }

      @Override
      public int size() {
        return keys.length();
      }
    };
  }

  @Override
  public String origin() {
    return origin;
  }

  @Override
  public boolean isPlaceholder() {
    return placeholder;
  }
}
