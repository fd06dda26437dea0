package io.flatql.engine.data.vector;

import io.flatql.planner.type.ListType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists. Row i holds the elements between offsets i and i + 1. */
public final class ListVector extends Vector {
  private final int[] offsets;
  private final Vector elements;

  public ListVector(int length, int[] offsets, Vector elements, long @Nullable [] validity) {
    super(new ListType(elements.type()), length, validity);
    this.offsets = offsets;
    this.elements = elements;
  }

  public int[] offsets() {
    return offsets;
  }

  public Vector elements() {
    return elements;
  }

  /** The number of elements in a row: 0 if it is NULL. */
  public int size(int row) {
    return isNull(row) ? 0 : offsets[row + 1] - offsets[row];
  }

  @Override
  public ListVector gather(int[] rows, int count) {
    int[] ends = new int[count + 1];
    for (int i = 0; i < count; i++) {
      ends[i + 1] = Math.addExact(ends[i], rows[i] < 0 ? 0 : size(rows[i]));
    }
    int[] picked = new int[ends[count]];
    for (int i = 0; i < count; i++) {
      for (int j = ends[i]; j < ends[i + 1]; j++) {
        picked[j] = offsets[rows[i]] + j - ends[i];
      }
    }
    return new ListVector(
        count, ends, elements.gather(picked, picked.length), gatherValidity(rows, count));
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    ListVector list = (ListVector) other;
    int common = Math.min(size(row), list.size(otherRow));
    for (int i = 0; i < common; i++) {
      int order = elements.compare(offsets[row] + i, list.elements, list.offsets[otherRow] + i);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(size(row), list.size(otherRow));
  }

  @Override
  public long byteSize(int from, int count) {
    return (long) count * Integer.BYTES
        + elements.byteSize(offsets[from], offsets[from + count] - offsets[from]);
  }

  @Override
  long arrayBytes() {
    return (long) offsets.length * Integer.BYTES + elements.retainedBytes();
  }

  @Override
  Object box(int row) {
    List<@Nullable Object> values = new ArrayList<>(size(row));
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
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
      int start = list.offsets[from];
      int shift = elements.length() - start;
      elements.appendRange(list.elements, start, list.offsets[from + count] - start);
      for (int i = 1; i <= count; i++) {
        offsets[at + i] = list.offsets[from + i] + shift;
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
