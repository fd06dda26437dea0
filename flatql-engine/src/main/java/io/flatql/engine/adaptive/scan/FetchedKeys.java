package io.flatql.engine.adaptive.scan;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.engine.stage.StageRows;
import io.flatql.planner.expression.KeySet;
import io.flatql.planner.type.SqlType;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Distinct join keys, held as a vector and boxed only as a source reads them. */
final class FetchedKeys implements KeySet {
  private final Vector keys;
  private final int total;
  private final StageRows source;

  /** A count of a sample's matches is remembered by the sample, so each size is made once. */
  private final Map<Integer, FetchedKeys> samples = new HashMap<>();

  private FetchedKeys(Vector keys, int total, StageRows source) {
    this.keys = keys;
    this.total = total;
    this.source = source;
  }

  static FetchedKeys of(Vector keys, StageRows source) {
    return new FetchedKeys(keys, keys.length(), source);
  }

  /** Stands for the keys of a stage that is only explained. */
  static FetchedKeys placeholder(SqlType type, StageRows source) {
    return of(Vector.constant(type, null, 0), source);
  }

  /** Whether the keys come from part of a table, and so will match only part of another. */
  boolean isSelective() {
    return source.selective();
  }

  /** How many rows the keys came from. */
  long sourceRows() {
    return source.rowCount();
  }

  Vector vector() {
    return keys;
  }

  /** At most that many keys, evenly spread. */
  FetchedKeys sample(int most) {
    return samples.computeIfAbsent(
        Math.min(most, keys.length()),
        count -> {
          int[] rows =
              IntStream.range(0, count)
                  .map(i -> (int) ((long) i * keys.length() / count))
                  .toArray();
          return of(keys.gather(rows, count), source);
        });
  }

  /** The keys in order, so that each batch has a range of its own, cut into batches. */
  List<FetchedKeys> inBatches(int size) {
    Cancellation cancellation = source.contents().orElseThrow().context().cancellation();
    int[] order =
        RowOrder.ascending(1, false).sort(new Batch(List.of(keys), keys.length()), cancellation);
    List<FetchedKeys> batches = new ArrayList<>();
    for (int from = 0; from < order.length; from += size) {
      int[] rows = Arrays.copyOfRange(order, from, Math.min(order.length, from + size));
      batches.add(new FetchedKeys(keys.gather(rows, rows.length), total, source));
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
    return source.origin();
  }

  @Override
  public boolean isPlaceholder() {
    return source.contents().isEmpty();
  }
}
