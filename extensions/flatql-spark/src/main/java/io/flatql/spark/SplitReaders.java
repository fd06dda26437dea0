package io.flatql.spark;

import io.flatql.Split;
import io.flatql.connect.ConnectionSettings;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** What an executor needs beside a split: the way to the cluster, and what is wanted. */
record SplitReaders(ConnectionSettings connection, PushedScan narrowing)
    implements PartitionReaderFactory {
  record Partition(Split split) implements InputPartition {}

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new SplitReader(connection, ((Partition) partition).split(), narrowing);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("FlatQL gives columnar batches only");
  }
}
