package io.flatql.es.read;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.table.ResolvedTable;
import io.flatql.es.table.TableReader;

/** Reads tables through searches and ES|QL. */
public final class IndexReader implements TableReader {
  @Override
  public TableScan scan(
      ResolvedTable table, ScanRequest request, ScanQuery query, ExecutionContext context) {
    return new IndexScan(table, table.snapshot(), request, query, context);
  }
}
