package io.flatql.spark;

import io.flatql.Split;
import io.flatql.connect.ClusterConnection;
import io.flatql.connect.ConnectionSettings;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Runs one split in an executor. */
final class SplitReader implements PartitionReader<ColumnarBatch> {
  /** Kept for the executor's life, since a new client costs more than a small split does. */
  private static final Map<ConnectionSettings, ClusterConnection> CONNECTIONS =
      new ConcurrentHashMap<>();

  private final ClusterConnection connection;
  private final Split split;
  private final PushedScan narrowing;
  private final BufferAllocator allocator = new RootAllocator();
  private @Nullable Started started;
  private @Nullable ColumnarBatch batch;

  private record Started(StructType schema, ArrowReader batches) {}

  SplitReader(ConnectionSettings settings, Split split, PushedScan narrowing) {
    this.connection = CONNECTIONS.computeIfAbsent(settings, ClusterConnection::open);
    this.split = split;
    this.narrowing = narrowing;
  }

  @Override
  public boolean next() throws IOException {
    // Not in the constructor: Spark closes only the readers that it has been given.
    if (started == null) {
      started =
          new Started(
              narrowing.schema(SparkTypes.schema(split.columns())),
              narrowing.apply(connection.flatql().from(split)).stream().toArrow(allocator));
    }
    if (!started.batches().loadNextBatch()) {
      return false;
    }
    VectorSchemaRoot root = started.batches().getVectorSchemaRoot();
    batch =
        new ColumnarBatch(
            ArrowColumn.of(started.schema(), root.getFieldVectors()), root.getRowCount());
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(batch);
  }

  @Override
  public void close() throws IOException {
    try (allocator) {
      if (started != null) {
        started.batches().close();
      }
    }
  }
}
