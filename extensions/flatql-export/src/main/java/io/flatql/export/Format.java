package io.flatql.export;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.arrow.vector.types.pojo.Schema;

/** A kind of file. */
public enum Format {
  /** Parquet, compressed with Snappy. */
  PARQUET(".parquet"),
  /** An Arrow IPC stream. */
  ARROW(".arrows");

  private final String extension;

  Format(String extension) {
    this.extension = extension;
  }

  String extension() {
    return extension;
  }

  BatchWriter create(Path file, Schema schema) throws IOException {
    return this == PARQUET
        ? new ParquetBatchWriter(file, schema)
        : new ArrowBatchWriter(file, schema);
  }
}
