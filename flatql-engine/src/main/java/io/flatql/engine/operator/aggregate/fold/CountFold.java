package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.ScalarType;

/** Counts rows, or the values of a column that are not NULL. */
public final class CountFold extends WordFold {
  public CountFold() {
    super(ScalarType.BIGINT, 1);
  }

  @Override
  public void add(int[] slots, Batch rows) {
    long[] validity = rows.columns().isEmpty() ? null : rows.column(0).validity();
    long[] counts = words;
    int count = rows.rowCount();
    if (validity == null) {
      for (int i = 0; i < count; i++) {
        counts[slots[i]]++;
      }
    } else {
      for (int i = 0; i < count; i++) {
        counts[slots[i]] += (validity[i >>> 6] >>> i) & 1;
      }
    }
  }

  @Override
  public void addToFirst(Batch rows) {
    if (rows.columns().isEmpty() || rows.column(0).validity() == null) {
      words[0] += rows.rowCount();
    } else {
      super.addToFirst(rows);
    }
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {}

  @Override
  void append(VectorBuilder results, int offset) {
    ((LongVector.Builder) results).append(words[offset]);
  }

  @Override
  void appendEmpty(VectorBuilder results) {
    ((LongVector.Builder) results).append(0);
  }
}
