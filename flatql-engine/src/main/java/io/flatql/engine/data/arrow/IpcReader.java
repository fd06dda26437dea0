package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads batches from an Arrow IPC stream. It holds one of them off the heap until it is closed. */
public final class IpcReader implements AutoCloseable {
  private final ArrowStreamReader reader;
  private final Schema schema;

  /** Reads the stream's schema. Closing the reader closes the stream. */
  public IpcReader(InputStream source) throws IOException {
    BufferAllocator allocator = ArrowMemory.allocator();
    reader =
        new ArrowStreamReader(
            new MessageChannelReader(HeapChannels.reading(Channels.newChannel(source)), allocator),
            allocator);
    schema = reader.getVectorSchemaRoot().getSchema();
  }

  public List<String> names() {
    return Items.map(schema.getFields(), Field::getName);
  }

  public List<SqlType> types() {
    return ArrowTypes.sqlTypes(schema, reader);
  }

  /** The next batch, which may be empty, or null at the end. */
  public @Nullable Batch next() throws IOException {
    return reader.loadNextBatch()
        ? ArrowBatches.fromRoot(reader.getVectorSchemaRoot(), reader)
        : null;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
