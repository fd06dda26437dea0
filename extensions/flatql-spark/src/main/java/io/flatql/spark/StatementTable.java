package io.flatql.spark;

import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A statement as a table. Each query over it takes a snapshot of its own. */
final class StatementTable implements SupportsRead {
  private final ReadOptions options;
  private final StructType schema;

  StatementTable(ReadOptions options, StructType schema) {
    this.options = options;
    this.schema = schema;
  }

  @Override
  public String name() {
    return "flatql " + options.connection().url();
  }

  // Spark 4.0 has deprecated it, and still requires it.
  @SuppressWarnings("deprecation")
  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap sameOptions) {
    return new StatementScanBuilder(options, schema);
  }

  @Override
  public String toString() {
    return name();
  }
}
