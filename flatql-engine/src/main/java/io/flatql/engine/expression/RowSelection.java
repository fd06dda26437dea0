package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some of the rows of a batch, in order. */
final class RowSelection {
  private final Batch batch;
  private final int @Nullable [] selected;
  private final int count;

  private RowSelection(Batch batch, int @Nullable [] selected, int count) {
    this.batch = batch;
    this.selected = selected;
    this.count = count;
  }

  static RowSelection all(Batch batch) {
    return new RowSelection(batch, null, batch.rowCount());
  }

  int count() {
    return count;
  }

  /** The positions from 0 up to the count. */
  int[] positions() {
    int[] positions = new int[count];
    for (int i = 0; i < count; i++) {
      positions[i] = i;
    }
    return positions;
  }

  /** The rows at these ascending positions among this one's. */
  RowSelection subset(int[] positions, int size) {
    if (size == count) {
      return this;
    }
    if (selected == null) {
      return new RowSelection(batch, positions, size);
    }
    int[] composed = new int[size];
    for (int i = 0; i < size; i++) {
      composed[i] = selected[positions[i]];
    }
    return new RowSelection(batch, composed, size);
  }

  Vector column(int index) {
    return selected == null ? batch.column(index) : batch.column(index).gather(selected, count);
  }

  Batch project(List<Node> nodes) {
    List<Vector> columns = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      columns.add(node.evaluate(this));
    }
    return new Batch(columns, count);
  }
}
