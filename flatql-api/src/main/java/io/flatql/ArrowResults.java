package io.flatql;

import io.flatql.engine.data.arrow.ArrowBatches;
import io.flatql.engine.data.arrow.ArrowTypes;
import io.flatql.engine.data.arrow.IpcWriter;
import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.error.QueryException;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Exposes a stream's batches through Arrow's reader and writer. Arrow's classes are not loaded
 * until this one is.
 */
final class ArrowResults extends ArrowReader {
  private final RowStream rows;
  private final ResultColumns columns;
  private long bytesRead;

  private ArrowResults(RowStream rows, ResultColumns columns, BufferAllocator allocator) {
    super(allocator);
    this.rows = rows;
    this.columns = columns;
  }

  static ArrowReader reader(RowStream rows, ResultColumns columns, BufferAllocator allocator) {
    return new ArrowResults(rows, columns, allocator);
  }

  static long write(RowStream rows, ResultColumns columns, OutputStream target) throws IOException {
    IpcWriter writer = new IpcWriter(target, columns.names(), columns.types());
    long count = 0;
    for (Batch batch = rows.nextBatch(); batch != null; batch = rows.nextBatch()) {
      writer.write(batch);
      count += batch.rowCount();
    }
    writer.finish();
    return count;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    Batch batch = rows.nextBatch();
    if (batch == null) {
      return false;
    }
    try {
      ArrowBatches.load(batch, getVectorSchemaRoot(), allocator);
    } catch (QueryException failure) {
      throw new FlatQLException(failure);
    }
    bytesRead += batch.byteSize();
    return true;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() {
    rows.close();
  }

  @Override
  protected Schema readSchema() {
    return ArrowTypes.schema(columns.names(), columns.types());
  }
}
