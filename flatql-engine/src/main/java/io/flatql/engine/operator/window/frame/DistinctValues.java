package io.flatql.engine.operator.window.frame;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;

/**
 * Numbers the distinct rows of a batch.
 *
 * @param ids each row's number
 * @param firstRows the first row that has each number
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record DistinctValues(int[] ids, int[] firstRows) {
  static final int BYTES_PER_ROW = 64;

  static DistinctValues of(Batch rows, Cancellation cancellation) {
    GroupTable table = GroupTable.of(Items.map(rows.columns(), Vector::type));
    int[] ids = new int[rows.rowCount()];
    int[] part = new int[ExecutionOptions.DEFAULT_BATCH_ROWS];
    for (int from = 0; from < ids.length; from += part.length) {
      cancellation.check();
      int count = Math.min(part.length, ids.length - from);
      table.add(rows.slice(from, count), part);
      System.arraycopy(part, 0, ids, from, count);
    }
    int[] firstRows = new int[table.size()];
    for (int row = ids.length - 1; row >= 0; row--) {
      firstRows[ids[row]] = row;
    }
    return new DistinctValues(ids, firstRows);
  }

  int count() {
    return firstRows.length;
  }
}
