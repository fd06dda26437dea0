package io.flatql.engine.fetch;

import io.flatql.engine.operator.spill.BatchStore;

/**
 * Rows in hand.
 *
 * @param origin the tables that they came from
 * @param selective whether they are only part of those tables
 */
public record FetchedRows(BatchStore store, String origin, boolean selective) {
  public long rowCount() {
    return store.rowCount();
  }
}
