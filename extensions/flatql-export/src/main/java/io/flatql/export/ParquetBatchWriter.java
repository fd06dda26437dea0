package io.flatql.export;

import io.flatql.MemoryReservation;
import io.flatql.RowStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Writes a Parquet file, holding one row group in memory. */
final class ParquetBatchWriter implements BatchWriter {
  /** A larger dictionary falls out of the processor's cache, and saves little over Snappy. */
  private static final int DICTIONARY_BYTES = 128 << 10;

  /** Rows may be megabytes wide, so sizes are looked at sooner than Parquet would. */
  private static final int FEWEST_ROWS_BETWEEN_CHECKS = 1;

  private static final int MOST_ROWS_BETWEEN_CHECKS = 500;

  private static final long MOST_ROW_GROUP_BYTES = 128L << 20;
  private static final long FEWEST_ROW_GROUP_BYTES = 64L << 10;

  private final Path file;
  private final MemoryReservation rowGroup;
  private final Records records;
  private final ParquetWriter<Records> writer;

  /** After a write that failed, the file gets no footer. */
  private boolean isWhole = true;

  ParquetBatchWriter(Path file, Schema schema, ParquetDialect dialect, RowStream rows)
      throws IOException {
    this.file = file;
    records = new Records(new ParquetSchema(dialect).of(schema), dialect);
    rowGroup = rows.reserveMemory();
    try {
      writer =
          new Builder(file, records)
              .withConf(new PlainParquetConfiguration())
              .withExtraMetaData(dialect.footer(schema))
              .withCodecFactory(new SnappyCodec())
              .withCompressionCodec(CompressionCodecName.SNAPPY)
              .withRowGroupSize(reserveRowGroup(rowGroup))
              .withDictionaryPageSize(DICTIONARY_BYTES)
              .withMinRowCountForPageSizeCheck(FEWEST_ROWS_BETWEEN_CHECKS)
              .withMaxRowCountForPageSizeCheck(MOST_ROWS_BETWEEN_CHECKS)
              .build();
    } catch (IOException | RuntimeException failure) {
      rowGroup.close();
      throw failure;
    }
  }

  @Override
  public void write(List<FieldVector> columns, int from, int to) throws IOException {
    records.moveTo(columns, from);
    isWhole = false;
    for (int row = from; row < to; row++) {
      writer.write(records);
    }
    isWhole = true;
  }

  @Override
  public void close() throws IOException {
    try (rowGroup) {
      writer.close();
    }
    if (isWhole) {
      ParquetFooter.correct(file);
    }
  }

  /** A sixteenth of the heap, or less if the budget cannot spare that. */
  private static long reserveRowGroup(MemoryReservation memory) {
    long bytes = Math.min(MOST_ROW_GROUP_BYTES, Runtime.getRuntime().maxMemory() / 16);
    while (!memory.tryResize(bytes) && bytes > FEWEST_ROW_GROUP_BYTES) {
      bytes /= 2;
    }
    return bytes;
  }

  /** Is its own record: each write takes the next row of the batch, so no row is an object. */
  private static final class Records extends WriteSupport<Records> {
    private final MessageType schema;
    private final ParquetDialect dialect;
    private final List<String> names;
    private List<FieldVector> columns = List.of();
    private int row;
    private @Nullable RecordConsumer target;
    private @Nullable IntConsumer cells;

    Records(MessageType schema, ParquetDialect dialect) {
      this.schema = schema;
      this.dialect = dialect;
      names = schema.getFields().stream().map(Type::getName).toList();
    }

    void moveTo(List<FieldVector> batch, int firstRow) {
      columns = batch;
      row = firstRow;
      cells = null;
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
      return new WriteContext(schema, Map.of());
    }

    @Override
    public WriteContext init(Configuration unused) {
      throw new UnsupportedOperationException("Hadoop is not used");
    }

    /** Each row group has a consumer of its own. */
    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      target = consumer;
      cells = null;
    }

    @Override
    public void write(Records self) {
      RecordConsumer consumer = Objects.requireNonNull(target);
      if (cells == null) {
        cells = new ParquetValues(consumer, dialect).fields(names, columns);
      }
      consumer.startMessage();
      cells.accept(row++);
      consumer.endMessage();
    }
  }

  private static final class Builder extends ParquetWriter.Builder<Records, Builder> {
    private final Records records;

    Builder(Path file, Records records) {
      super(new LocalOutputFile(file));
      this.records = records;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<Records> getWriteSupport(ParquetConfiguration unused) {
      return records;
    }

    @Override
    protected WriteSupport<Records> getWriteSupport(Configuration unused) {
      return records;
    }
  }
}
