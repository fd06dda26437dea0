package io.flatql.export;

import io.flatql.Relation;
import io.flatql.engine.data.arrow.IpcReader;
import io.flatql.engine.data.vector.Batch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads Arrow streams, which Arrow's own reader can do only with a JVM flag. */
final class ArrowFiles {
  private ArrowFiles() {}

  /** The names, and then the rows. */
  static List<List<?>> read(Path file) throws IOException {
    return read(Files.readAllBytes(file));
  }

  /** What {@link #read} must give for a relation. */
  static List<List<?>> rowsOf(Relation relation) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    relation.stream().writeArrow(stream);
    return read(stream.toByteArray());
  }

  private static List<List<?>> read(byte[] stream) throws IOException {
    try (IpcReader reader = new IpcReader(new ByteArrayInputStream(stream))) {
      List<List<?>> lines = new ArrayList<>(List.of(reader.names(), reader.types()));
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int i = 0; i < batch.rowCount(); i++) {
          int row = i;
          lines.add(batch.columns().stream().map(column -> column.get(row)).toList());
        }
      }
      return lines;
    }
  }
}
