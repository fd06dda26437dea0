package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Writes and reads single batches as Arrow IPC messages, for a reader that knows their types. */
public final class IpcMessages {
  private IpcMessages() {}

  public static void write(Batch batch, List<SqlType> types, OutputStream target)
      throws IOException {
    try (ArrowRecordBatch rows =
        RecordBatchEncoder.encode(
            batch, ArrowTypes.storageFields(types), ArrowMemory.allocator())) {
      MessageSerializer.serialize(HeapChannels.writing(target), rows);
    }
  }

  public static Batch read(ReadableByteChannel source, List<SqlType> types) throws IOException {
    try (ArrowRecordBatch rows =
        MessageSerializer.deserializeRecordBatch(
            HeapChannels.reading(source), ArrowMemory.allocator())) {
      return RecordBatchDecoder.decode(rows, ArrowTypes.storageFields(types), types, null);
    }
  }
}
