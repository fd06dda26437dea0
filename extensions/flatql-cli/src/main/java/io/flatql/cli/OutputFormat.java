package io.flatql.cli;

import io.flatql.export.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A form of output. Text has a printer; the others are the {@link Format} of that name. */
enum OutputFormat {
  TABLE(new TablePrinter(), "txt"),
  CSV(new CsvPrinter(), "csv"),
  JSONL(new JsonLinesPrinter(), "jsonl", "ndjson"),
  PARQUET(null, "parquet"),
  PARQUET_FOR_DUCKDB(null),
  PARQUET_FOR_SPARK(null),
  ARROW(null, "arrows", "arrow");

  private final @Nullable RowPrinter printer;
  private final List<String> extensions;

  OutputFormat(@Nullable RowPrinter printer, String... extensions) {
    this.printer = printer;
    this.extensions = List.of(extensions);
  }

  static Optional<OutputFormat> ofFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(format -> format.extensions.stream().anyMatch(end -> name.endsWith("." + end)))
        .findFirst();
  }

  Optional<RowPrinter> printer() {
    return Optional.ofNullable(printer);
  }
}
