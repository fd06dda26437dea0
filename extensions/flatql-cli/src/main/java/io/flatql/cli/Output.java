package io.flatql.cli;

import static io.flatql.cli.CommandArguments.unusable;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Explain;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.cli.text.TablePrinter;
import io.flatql.export.Export;
import io.flatql.export.ExportResult;
import io.flatql.export.Format;
import io.flatql.export.Partitioning;
import io.flatql.export.PendingOutput;
import io.flatql.export.TextFormat;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where the rows go, and in what form. */
final class Output {
  private static final int BUFFER_CHARACTERS = 1 << 16;

  private final CommandArguments arguments;
  private final OutputFormat format;
  private final Partitioning[] levels;

  /** Refuses options that do not go together, before anything runs. */
  Output(CommandArguments arguments) {
    this.arguments = arguments;
    levels = arguments.partitionBy.stream().map(Output::level).toArray(Partitioning[]::new);
    format = arguments.format != null ? arguments.format : impliedFormat(arguments);
    if (arguments.out == null && (!format.isText() || levels.length > 0 || arguments.overwrite)) {
      throw unusable("Parquet, Arrow, --partition-by and --overwrite need --out");
    }
    if (format.isText() && levels.length > 0) {
      throw unusable("--partition-by writes Parquet or Arrow");
    }
    if (arguments.partitions != null && (levels.length == 0 || arguments.overwrite)) {
      throw unusable("--partitions needs --partition-by, and does not go with --overwrite");
    }
    if (arguments.raw && format != OutputFormat.CSV) {
      throw unusable("--raw applies to CSV. Add --format csv");
    }
    boolean canGzip = format == OutputFormat.CSV || format == OutputFormat.JSONL;
    if (arguments.out != null && OutputFormat.isGzip(arguments.out) && !canGzip) {
      throw unusable("Only CSV and JSON Lines are gzipped, as in rows.csv.gz");
    }
  }

  /**
   * Runs the relation into this output.
   *
   * @param beforePrinting runs before anything is written to standard output
   */
  Explain write(Relation relation, OutputStream standardOutput, Runnable beforePrinting)
      throws IOException {
    Path target = arguments.out;
    if (target == null) {
      return print(relation, standardOutput, beforePrinting);
    }
    if (format != OutputFormat.TABLE) {
      return export(relation, target).explain();
    }
    try (PendingOutput output = PendingOutput.file(target, arguments.overwrite)) {
      Explain explain;
      try (OutputStream file = Files.newOutputStream(output.draft())) {
        explain = print(relation, file, () -> {});
      }
      output.publish();
      return explain;
    }
  }

  private Explain print(Relation relation, OutputStream target, Runnable beforePrinting)
      throws IOException {
    try (RowStream rows = relation.stream()) {
      beforePrinting.run();
      Writer out = new BufferedWriter(new OutputStreamWriter(target, UTF_8), BUFFER_CHARACTERS);
      try {
        if (format == OutputFormat.TABLE) {
          TablePrinter.printCounted(rows.columns(), rows.iterator(), out);
        } else {
          TextFormat.valueOf(exportFormat().name()).write(rows.columns(), rows.iterator(), out);
        }
      } finally {
        // After a failure too, so that the output does not end in the middle of a row.
        out.flush();
      }
      return rows.explain();
    }
  }

  private ExportResult export(Relation relation, Path target) throws IOException {
    Export export = Export.of(relation).format(exportFormat()).overwrite(arguments.overwrite);
    if (arguments.partitions != null) {
      export = export.partitions(arguments.partitions);
    }
    return levels.length == 0 ? export.toFile(target) : export.toFolder(target, levels);
  }

  private Format exportFormat() {
    return switch (format) {
      case CSV -> arguments.raw ? Format.RAW_CSV : Format.CSV;
      case JSONL -> Format.JSON_LINES;
      default -> Format.valueOf(format.name());
    };
  }

  private static OutputFormat impliedFormat(CommandArguments arguments) {
    if (arguments.out == null) {
      return OutputFormat.TABLE;
    }
    return OutputFormat.ofFile(arguments.out)
        .or(() -> Optional.of(OutputFormat.PARQUET).filter(any -> !arguments.partitionBy.isEmpty()))
        .orElseThrow(
            () ->
                unusable("Add --format, or end --out in .parquet, .arrows, .csv, .jsonl or .txt"));
  }

  private static Partitioning level(String argument) {
    String text = argument.strip();
    int colon = text.lastIndexOf(':');
    for (Partitioning.Period period : Partitioning.Period.values()) {
      if (colon > 0 && period.name().equalsIgnoreCase(text.substring(colon + 1))) {
        return Partitioning.byInterval(text.substring(0, colon), period);
      }
    }
    return Partitioning.byColumn(text);
  }
}
