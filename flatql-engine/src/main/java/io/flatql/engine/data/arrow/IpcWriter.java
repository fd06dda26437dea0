package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes batches as an Arrow IPC stream. It holds nothing, and leaves its target open. */
public final class IpcWriter {
  private final WriteChannel channel;
  private final Schema schema;

  /** Writes the stream's schema. */
  public IpcWriter(OutputStream target, List<String> names, List<SqlType> types)
      throws IOException {
    this(target, ArrowTypes.schema(names, types));
  }

  /** Writes the stream's schema. */
  public IpcWriter(OutputStream target, Schema schema) throws IOException {
    this.channel = HeapChannels.writing(target);
    this.schema = schema;
    MessageSerializer.serialize(channel, schema);
  }

  public void write(Batch batch) throws IOException {
    try (ArrowRecordBatch encoded =
        RecordBatchEncoder.encode(batch, schema.getFields(), ArrowMemory.allocator())) {
      MessageSerializer.serialize(channel, encoded);
    }
  }

  public void write(VectorSchemaRoot root) throws IOException {
    try (ArrowRecordBatch unloaded = new VectorUnloader(root).getRecordBatch()) {
      MessageSerializer.serialize(channel, unloaded);
    }
  }

  /** Marks the stream as complete. */
  public void finish() throws IOException {
    ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
  }
}
