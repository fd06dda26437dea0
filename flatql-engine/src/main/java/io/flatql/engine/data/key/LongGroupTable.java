package io.flatql.engine.data.key;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;

/** The table for a lone key that is held as a long. */
final class LongGroupTable implements GroupTable {
  private final SqlType type;
  private final LongIds table = new LongIds();

  LongGroupTable(SqlType type) {
    this.type = type;
  }

  @Override
  public void add(Batch keys, int[] ids) {
    LongVector key = (LongVector) keys.column(0);
    table.add(key.values(), key.validity(), keys.rowCount(), ids);
  }

  @Override
  public void find(Batch keys, int[] ids) {
    LongVector key = (LongVector) keys.column(0);
    table.find(key.values(), key.validity(), keys.rowCount(), ids);
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public Batch keys(int from, int count) {
    long[] validity = null;
    if (table.nullId() >= from && table.nullId() < from + count) {
      validity = Validity.allSet(count);
      Validity.clear(validity, table.nullId() - from);
    }
    long[] values = Arrays.copyOfRange(table.values(), from, from + count);
    return new Batch(List.of(new LongVector(type, count, values, validity)), count);
  }

  @Override
  public long byteSize() {
    return table.byteSizeWith(0);
  }

  @Override
  public long byteSizeWith(Batch keys) {
    return table.byteSizeWith(keys.rowCount());
  }
}
