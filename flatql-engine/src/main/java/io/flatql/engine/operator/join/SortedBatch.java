package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Projection;
import java.util.List;

/**
 * A batch from one sorted side of an ASOF join.
 *
 * @param sortKeys the equality keys and then the time
 * @param keys the equality keys alone
 */
record SortedBatch(Batch batch, HeldRows rows, Batch sortKeys, Batch keys) {
  static SortedBatch of(Batch batch, Projection sortKeys) {
    Batch evaluated = sortKeys.evaluate(batch);
    List<Vector> keys = evaluated.columns().subList(0, evaluated.columns().size() - 1);
    return new SortedBatch(batch, HeldRows.of(batch), evaluated, new Batch(keys, batch.rowCount()));
  }

  int rowCount() {
    return rows.rowCount();
  }

  boolean hasSameKey(int row, SortedBatch other, int otherRow) {
    for (int i = 0; i < keys.columns().size(); i++) {
      if (keys.column(i).compare(row, other.keys.column(i), otherRow) != 0) {
        return false;
      }
    }
    return true;
  }
}
