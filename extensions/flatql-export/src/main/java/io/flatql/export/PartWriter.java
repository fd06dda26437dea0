package io.flatql.export;

import io.flatql.RowStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes one statement as one part of an export: a file of the same name in each partition that it
 * has rows for. Each file appears when it is complete.
 */
final class PartWriter {
  private final Format format;
  private final boolean overwrite;

  PartWriter(Format format, boolean overwrite) {
    this.format = format;
    this.overwrite = overwrite;
  }

  ExportResult write(WriteLayout arrangement, Path folder, String fileName) throws IOException {
    try (RowStream rows = arrangement.stream();
        BufferAllocator memory = new RootAllocator();
        ArrowReader batches = rows.toArrow(memory)) {
      VectorSchemaRoot batch = batches.getVectorSchemaRoot();
      try (FileSeries files =
          new FileSeries(arrangement.fileSchema(rows.columns(), batch.getSchema()), rows)) {
        if (!arrangement.isPartitioned()) {
          // No rows still make a file, which carries the schema.
          files.moveTo(folder.resolve(fileName));
        }
        long count = 0;
        while (batches.loadNextBatch()) {
          List<FieldVector> columns = arrangement.fileColumns(batch);
          int from = 0;
          while (from < batch.getRowCount()) {
            int to = arrangement.endOfFolder(batch, from);
            files
                .moveTo(arrangement.folder(folder, batch, from).resolve(fileName))
                .write(columns, from, to);
            from = to;
          }
          count += batch.getRowCount();
        }
        files.publishCurrent();
        return new ExportResult(count, files.count, files.bytes, rows.explain());
      }
    }
  }

  private record OpenFile(Path target, PendingOutput output, BatchWriter writer) {}

  /** Files that are written one after another. Closing gives up the one that is unfinished. */
  private final class FileSeries implements Closeable {
    private final Schema schema;
    private final RowStream rows;
    private @Nullable OpenFile current;
    private long count;
    private long bytes;

    FileSeries(Schema schema, RowStream rows) {
      this.rows = rows;
      this.schema = schema;
    }

    BatchWriter moveTo(Path target) throws IOException {
      // Names are compared as text, since some systems equate paths that differ in case.
      if (current == null || !current.target().toString().equals(target.toString())) {
        publishCurrent();
        current = open(target);
      }
      return current.writer();
    }

    void publishCurrent() throws IOException {
      OpenFile file = current;
      current = null;
      if (file != null) {
        try (PendingOutput output = file.output()) {
          file.writer().close();
          bytes += Files.size(output.draft());
          output.publish();
          count++;
        }
      }
    }

    @Override
    public void close() throws IOException {
      if (current != null) {
        try (PendingOutput unfinished = current.output()) {
          current.writer().close();
        }
      }
    }

    private OpenFile open(Path target) throws IOException {
      PendingOutput output = PendingOutput.file(target, overwrite);
      try {
        return new OpenFile(target, output, format.create(output.draft(), schema, rows));
      } catch (IOException | RuntimeException failure) {
        output.close();
        throw failure;
      }
    }
  }
}
