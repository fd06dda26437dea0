package io.flatql.export;

import io.flatql.RowStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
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
  PARQUET_FOR_SPARK(".parquet"),
  /** One file in {@link TextFormat#CSV}. */
  CSV(".csv"),
  /** One file in {@link TextFormat#RAW_CSV}. */
  RAW_CSV(".csv"),
  /** One file in {@link TextFormat#JSON_LINES}. */
  JSON_LINES(".jsonl");

  private final String extension;

  Format(String extension) {
    this.extension = extension;
  }

  /** The format that a file's name asks for. */
  static Format of(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    if (TextFile.isGzip(file)) {
      name = name.substring(0, name.length() - TextFile.GZIP_EXTENSION.length());
    }
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".arrows", ".arrow" -> ARROW;
      case ".csv" -> CSV;
      case ".jsonl", ".ndjson" -> JSON_LINES;
      case ".tsv", ".json" ->
          throw new IllegalArgumentException(
              "No format suits the name "
                  + file
                  + ". End it in .parquet, .arrows, .csv or .jsonl, or set the format");
      default -> PARQUET;
    };
  }

  Optional<TextFormat> text() {
    return switch (this) {
      case CSV -> Optional.of(TextFormat.CSV);
      case RAW_CSV -> Optional.of(TextFormat.RAW_CSV);
      case JSON_LINES -> Optional.of(TextFormat.JSON_LINES);
      default -> Optional.empty();
    };
  }

  String extension() {
    return extension;
  }

  /** A writer that counts what it buffers as memory of the stream that it is given rows from. */
  BatchWriter create(Path file, Schema schema, RowStream rows) throws IOException {
    return switch (this) {
      case PARQUET -> new ParquetBatchWriter(file, schema, ParquetDialect.EXACT, rows);
      case PARQUET_FOR_DUCKDB -> new ParquetBatchWriter(file, schema, ParquetDialect.DUCKDB, rows);
      case PARQUET_FOR_SPARK -> new ParquetBatchWriter(file, schema, ParquetDialect.SPARK, rows);
      case ARROW -> new ArrowBatchWriter(file, schema);
      default -> throw new IllegalStateException(this + " is not written in batches");
    };
  }
}
