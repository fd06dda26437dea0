package io.flatql.export;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.arrow.vector.types.pojo.Schema;

/** A kind of file. */
public enum Format {
  /**
   * Parquet, compressed with Snappy. It holds every value; an INTERVAL is a struct of its parts.
   */
  PARQUET(".parquet"),
  /** An Arrow IPC stream. */
  ARROW(".arrows"),
  /** Parquet whose intervals DuckDB reads as INTERVAL. One that is negative fails the export. */
  PARQUET_FOR_DUCKDB(".parquet"),
  /**
   * Parquet in Spark's own types. A timestamp finer than a microsecond, or an interval with months,
   * fails the export.
   */
  PARQUET_FOR_SPARK(".parquet");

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
    return switch (this) {
      case PARQUET -> new ParquetBatchWriter(file, schema, ParquetDialect.EXACT);
      case PARQUET_FOR_DUCKDB -> new ParquetBatchWriter(file, schema, ParquetDialect.DUCKDB);
      case PARQUET_FOR_SPARK -> new ParquetBatchWriter(file, schema, ParquetDialect.SPARK);
      case ARROW -> new ArrowBatchWriter(file, schema);
    };
  }
}
