package io.flatql.es.table;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.es.pushdown.ScanQuery;

/** Turns a scan that has been translated into requests and rows. */
public interface TableReader {
  /** Prepares to read the rows that the query selects. */
  TableScan scan(
      ResolvedTable table, ScanRequest request, ScanQuery query, ExecutionContext context);
}
