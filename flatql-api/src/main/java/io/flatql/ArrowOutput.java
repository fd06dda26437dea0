package io.flatql;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.arrow.IpcWriter;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes Arrow batches, such as slices of those from {@link RowStream#toArrow}, in the IPC
 * streaming format. Unlike Arrow's own writer, it needs no JVM flag. It never closes its target.
 *
 * <pre>{@code
 * ArrowOutput output = new ArrowOutput(batches.getVectorSchemaRoot().getSchema(), target);
 * while (batches.loadNextBatch()) {
 *   output.write(batches.getVectorSchemaRoot());
 * }
 * output.finish();
 * }</pre>
 */
public final class ArrowOutput {
  private final IpcWriter writer;

  /** Writes the stream's schema, which may have no dictionary-encoded field. */
  public ArrowOutput(Schema schema, OutputStream target) throws IOException {
    Failures.run(ArrowMemory::require);
    writer = new IpcWriter(target, schema);
  }

  /** Appends a batch that has the schema's types. The caller keeps it. */
  public void write(VectorSchemaRoot batch) throws IOException {
    writer.write(batch);
  }

  /** Marks the stream as complete. */
  public void finish() throws IOException {
    writer.finish();
  }
}
