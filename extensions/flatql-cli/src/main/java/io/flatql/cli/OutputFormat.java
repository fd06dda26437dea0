package io.flatql.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A form of output, with the extensions that imply it. */
enum OutputFormat {
  TABLE("txt"),
  CSV("csv"),
  JSONL("jsonl", "ndjson"),
  PARQUET("parquet"),
  PARQUET_FOR_DUCKDB,
  PARQUET_FOR_SPARK,
  ARROW("arrows", "arrow");

  private final List<String> extensions;

  OutputFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  static Optional<OutputFormat> ofFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return Stream.of(values())
        .filter(format -> format.extensions.stream().anyMatch(end -> name.endsWith("." + end)))
        .findFirst();
  }

  static boolean isGzip(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  boolean isText() {
    return this == TABLE || this == CSV || this == JSONL;
  }
}
