package io.flatql.export;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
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

  /** The format that a file's name asks for. */
  static Format of(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".arrows", ".arrow" -> ARROW;
      case ".csv", ".tsv", ".json", ".jsonl", ".ndjson" ->
          throw new IllegalArgumentException(
              "Export writes Parquet or Arrow, and "
                  + file
                  + " names neither. The command line writes CSV and JSON");
      default -> PARQUET;
    };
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
