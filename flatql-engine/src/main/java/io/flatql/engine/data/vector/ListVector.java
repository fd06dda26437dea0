package io.flatql.engine.data.vector;

import io.flatql.planner.type.ListType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lists. Usually each row's elements follow those of the row before. Rows that repeat long lists
 * share the elements instead, so that carrying a list through a join or an UNNEST does not copy it.
 */
public final class ListVector extends Vector {
  /** Lists that are shorter than this on average are always copied. */
  private static final int SHORTEST_SHARED = 32;

  private final int[] starts;
  // Null if each row ends where the next starts.
  private final int @Nullable [] ends;
  private final Vector elements;

  /** Lists of which row i holds the elements between offsets i and i + 1. */
  public ListVector(int length, int[] offsets, Vector elements, long @Nullable [] validity) {
    this(length, offsets, null, elements, validity);
  }

  private ListVector(
      int length,
      int[] starts,
      int @Nullable [] ends,
      Vector elements,
      long @Nullable [] validity) {
    super(new ListType(elements.type()), length, validity);
    this.starts = starts;
    this.ends = ends;
    this.elements = elements;
  }

  /** Where a row's elements begin. */
  public int start(int row) {
    return starts[row];
  }

  /** Where each row's elements begin, and then where the last end. The vector must be unshared. */
  public int[] offsets() {
    if (ends != null) {
      throw new IllegalStateException("Lists that share their elements have no offsets");
    }
    return starts;
  }

  public Vector elements() {
    return elements;
  }

  /** The number of elements in a row: 0 if it is NULL. */
  public int size(int row) {
    return isNull(row) ? 0 : (ends == null ? starts[row + 1] : ends[row]) - starts[row];
  }

  /** The same lists, each row's elements following those of the row before. */
  public ListVector unshared() {
    return ends == null ? this : compacted();
  }

  /** An unshared copy that holds no elements but those of its lists. */
  public ListVector compacted() {
    return copy(IntStream.range(0, length()).toArray(), length());
  }

  /** The row of each element of a {@link #compacted} vector. */
  public int[] owners() {
    int[] owners = new int[elements.length()];
    for (int row = 0; row < length(); row++) {
      Arrays.fill(owners, starts[row], starts[row + 1], row);
    }
    return owners;
  }

  /**
   * Shares the elements only if a copy would take about as much memory as keeping them all does.
   */
  @Override
  public ListVector gather(int[] rows, int count) {
    long picked = 0;
    for (int i = 0; i < count; i++) {
      picked += rows[i] < 0 ? 0 : size(rows[i]);
    }
    if (picked <= (long) SHORTEST_SHARED * count || 2 * picked < elements.length()) {
      return copy(rows, count);
    }
    int[] from = new int[count];
    int[] to = new int[count];
    for (int i = 0; i < count; i++) {
      if (rows[i] >= 0) {
        from[i] = starts[rows[i]];
        to[i] = from[i] + size(rows[i]);
      }
    }
    return new ListVector(count, from, to, elements, gatherValidity(rows, count));
  }

  private ListVector copy(int[] rows, int count) {
    int[] offsets = new int[count + 1];
    for (int i = 0; i < count; i++) {
      offsets[i + 1] = Math.addExact(offsets[i], rows[i] < 0 ? 0 : size(rows[i]));
    }
    int[] picked = new int[offsets[count]];
    for (int i = 0; i < count; i++) {
      for (int j = offsets[i]; j < offsets[i + 1]; j++) {
        picked[j] = starts[rows[i]] + j - offsets[i];
      }
    }
    return new ListVector(
        count, offsets, elements.gather(picked, picked.length), gatherValidity(rows, count));
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    ListVector list = (ListVector) other;
    int common = Math.min(size(row), list.size(otherRow));
    for (int i = 0; i < common; i++) {
      int order = elements.compare(starts[row] + i, list.elements, list.starts[otherRow] + i);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(size(row), list.size(otherRow));
  }

  /** Shared elements count for each row, as they do once the rows are copied. */
  @Override
  public long byteSize(int from, int count) {
    long bytes = (long) count * Integer.BYTES;
    if (ends == null) {
      return bytes + elements.byteSize(starts[from], starts[from + count] - starts[from]);
    }
    for (int row = from; row < from + count; row++) {
      bytes += elements.byteSize(starts[row], size(row));
    }
    return bytes;
  }

  @Override
  long arrayBytes() {
    return (ends == null ? 1L : 2L) * starts.length * Integer.BYTES + elements.retainedBytes();
  }

  @Override
  Object box(int row) {
    List<@Nullable Object> values = new ArrayList<>(size(row));
    for (int i = starts[row]; i < starts[row] + size(row); i++) {
      values.add(elements.get(i));
    }
    return Collections.unmodifiableList(values);
  }

  /** Builds a {@link ListVector}: append a row's elements, then end the row. */
  public static final class Builder extends VectorBuilder {
    private final VectorBuilder elements;
    private int[] offsets;

    public Builder(ListType type, int capacity) {
      super(type, capacity);
      elements = VectorBuilder.of(type.element(), capacity);
      offsets = new int[capacity + 1];
    }

    public VectorBuilder elements() {
      return elements;
    }

    public void endRow() {
      padNull(claim(1));
    }

    @Override
    public ListVector build() {
      return new ListVector(length(), offsets, elements.build(), validity());
    }

    @Override
    void resize(int rows) {
      offsets = Arrays.copyOf(offsets, rows + 1);
    }

    @Override
    void copy(Vector source, int from, int at, int count) {
      ListVector list = (ListVector) source;
      if (list.ends != null) {
        for (int i = 0; i < count; i++) {
          elements.appendRange(list.elements, list.starts[from + i], list.size(from + i));
          offsets[at + i + 1] = elements.length();
        }
        return;
      }
      int start = list.starts[from];
      int shift = elements.length() - start;
      elements.appendRange(list.elements, start, list.starts[from + count] - start);
      for (int i = 1; i <= count; i++) {
        offsets[at + i] = list.starts[from + i] + shift;
      }
    }

    @Override
    void unbox(Object value) {
      ((List<?>) value).forEach(elements::appendValue);
      endRow();
    }

    @Override
    void padNull(int row) {
      offsets[row + 1] = elements.length();
    }
  }
}
