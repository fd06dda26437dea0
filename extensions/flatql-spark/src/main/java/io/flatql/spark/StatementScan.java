package io.flatql.spark;

import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.Splits;
import java.lang.ref.Cleaner;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One query's read of a statement, on the driver: a partition for each split. */
final class StatementScan implements Scan, Batch {
  private static final Logger LOG = LoggerFactory.getLogger(StatementScan.class);

  private final ReadOptions options;
  private final StructType schema;
  private final SplitReaders readers;
  private @Nullable Splits splits;
  private Cleaner.@Nullable Cleanable release;

  StatementScan(ReadOptions options, StructType schema, PushedScan narrowing) {
    this.options = options;
    this.schema = schema;
    this.readers = new SplitReaders(options.connection(), narrowing);
  }

  @Override
  public StructType readSchema() {
    return readers.narrowing().schema(schema);
  }

  @Override
  public String description() {
    return "flatql";
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public synchronized InputPartition[] planInputPartitions() {
    if (splits == null) {
      splits = open(SparkSession.active());
    }
    if (!SparkTypes.schema(splits.columns()).equals(schema)) {
      close();
      throw new FlatQLException(
          FlatQLException.Code.SCHEMA_CHANGED,
          "The statement's columns have changed since it was loaded. Load it again");
    }
    return splits.list().stream().map(SplitReaders.Partition::new).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  /** Gives up the points in time. */
  synchronized void close() {
    if (release != null) {
      release.clean();
    }
  }

  private Splits open(SparkSession spark) {
    DriverResources resources = DriverResources.of(spark);
    Relation statement = options.statement(resources.flatql(options.connection()));
    Splits opened = cut(statement, spark.sparkContext().defaultParallelism());
    // Whatever can still run the partitions, such as an RDD, holds the readers.
    release = resources.hold(readers, opened);
    return opened;
  }

  private Splits cut(Relation statement, int parallelism) {
    try {
      return statement.splits(options.splitBy(parallelism));
    } catch (FlatQLException refusal) {
      if (refusal.code() != FlatQLException.Code.NOT_SPLITTABLE) {
        throw refusal;
      }
      LOG.warn("Reading as one partition. {}", refusal.getMessage());
      return statement.splits(options.onePart());
    }
  }
}
