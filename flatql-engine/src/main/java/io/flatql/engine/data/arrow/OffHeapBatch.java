package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** A batch at rest: an Arrow record batch off the heap, which a file holds as an IPC message. */
public final class OffHeapBatch implements AutoCloseable {
  /** More than a buffer's objects take on the heap, or its description in a message. */
  private static final int BYTES_PER_BUFFER = 160;

  private final ArrowRecordBatch rows;
  private final List<SqlType> types;

  private OffHeapBatch(ArrowRecordBatch rows, List<SqlType> types) {
    this.rows = rows;
    this.types = types;
  }

  public static OffHeapBatch copyOf(Batch batch, List<SqlType> types) {
    return new OffHeapBatch(
        RecordBatchEncoder.encode(batch, ArrowTypes.storageFields(types), ArrowMemory.allocator()),
        types);
  }

  public static OffHeapBatch readFrom(ReadableByteChannel source, List<SqlType> types)
      throws IOException {
    return new OffHeapBatch(
        MessageSerializer.deserializeRecordBatch(
            HeapChannels.reading(source), ArrowMemory.allocator()),
        types);
  }

  public void writeTo(OutputStream target) throws IOException {
    MessageSerializer.serialize(HeapChannels.writing(target), rows);
  }

  public Batch toBatch() {
    return RecordBatchDecoder.decode(rows, ArrowTypes.storageFields(types), types, null);
  }

  /** The most that it takes, in memory or in a file. */
  public long byteSize() {
    return rows.computeBodyLength() + (rows.getBuffers().size() + 1L) * BYTES_PER_BUFFER;
  }

  @Override
  public void close() {
    rows.close();
  }
}
