package io.flatql.export;

import io.flatql.ArrowOutput;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes an Arrow IPC stream, holding no rows. */
final class ArrowBatchWriter implements BatchWriter {
  private final OutputStream file;
  private final ArrowOutput stream;

  ArrowBatchWriter(Path path, Schema schema) throws IOException {
    file = new BufferedOutputStream(Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
    try {
      stream = new ArrowOutput(schema, file);
    } catch (IOException failure) {
      file.close();
      throw failure;
    }
  }

  @Override
  public void write(List<FieldVector> columns, int from, int to) throws IOException {
    VectorSchemaRoot batch = new VectorSchemaRoot(columns);
    if (to - from == batch.getRowCount()) {
      stream.write(batch);
      return;
    }
    try (VectorSchemaRoot slice = batch.slice(from, to - from)) {
      stream.write(slice);
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      stream.finish();
    }
  }
}
