package io.flatql.engine.fetch;

import io.flatql.engine.vector.Vector;
import io.flatql.planner.expression.KeySet;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Distinct join keys, held as a vector and boxed only as a source reads them. */
final class FetchedKeys implements KeySet {
  private final Vector keys;
  private final String origin;
  private final boolean selective;
  private final boolean placeholder;

  FetchedKeys(Vector keys, String origin, boolean selective, boolean placeholder) {
    this.keys = keys;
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
