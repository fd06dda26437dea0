package io.flatql.es.schema;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.es.pushdown.ScanQuery;

/** Reads one {@link ResolvedTable} for one attempt at a statement, at one point in time. */
public interface TableReader extends AutoCloseable {
  /** Says, before the first read, that the statement may read the table more than once. */
  void pinSnapshot();

  /** Prepares to read the rows that the query selects. */
  TableScan scan(ScanRequest request, ScanQuery query, ExecutionContext context);

  /** Gives up the point in time, without waiting. It does not throw. */
  @Override
  void close();
}
