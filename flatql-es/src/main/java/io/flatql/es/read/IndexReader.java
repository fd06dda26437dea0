package io.flatql.es.read;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.read.scan.Snapshot;
import io.flatql.es.schema.ResolvedTable;
import io.flatql.es.schema.TableReader;

/** Reads one table for one attempt at a statement. */
public final class IndexReader implements TableReader {
  private final ResolvedTable table;
  private final Snapshot snapshot;

  public IndexReader(ResolvedTable table) {
    this.table = table;
    this.snapshot = new Snapshot(table);
  }

  @Override
  public void pinSnapshot() {
    snapshot.requireForAllReads();
  }

  @Override
  public TableScan scan(ScanRequest request, ScanQuery query, ExecutionContext context) {
    return new IndexScan(table, snapshot, request, query, context);
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
