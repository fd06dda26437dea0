package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The keys under which the rows of a batch are indexed or looked up. A row has one entry, or with a
 * list key one per distinct element and at least one. Entries are in the order of their rows.
 *
 * @param rows each entry's row, or null if entries and rows are the same
 */
record KeyEntries(Batch keys, int @Nullable [] rows) {
  int count() {
    return keys.rowCount();
  }

  int row(int entry) {
    return rows == null ? entry : rows[entry];
  }
}
