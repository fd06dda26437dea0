package io.flatql.cli;

import static io.flatql.cli.Arguments.unusable;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Explain;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.export.Export;
import io.flatql.export.ExportResult;
import io.flatql.export.Format;
import io.flatql.export.Partitioning;
import io.flatql.export.PendingOutput;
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

  private final Arguments arguments;
  private final OutputFormat format;
  private final Partitioning[] levels;

  /** Refuses options that do not go together, before anything runs. */
  Output(Arguments arguments) {
    this.arguments = arguments;
    levels = arguments.partitionBy.stream().map(Output::level).toArray(Partitioning[]::new);
    format = arguments.format != null ? arguments.format : impliedFormat(arguments);
    boolean isText = format.printer().isPresent();
    if (arguments.out == null && (!isText || levels.length > 0 || arguments.overwrite)) {
      throw unusable("Parquet, Arrow, --partition-by and --overwrite need --out");
    }
    if (isText && levels.length > 0) {
      throw unusable("--partition-by writes Parquet or Arrow");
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
    if (format.printer().isEmpty()) {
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
        format.printer().orElseThrow().print(rows.columns(), rows.iterator(), out);
      } finally {
        // After a failure too, so that the output does not end in the middle of a row.
        out.flush();
      }
      return rows.explain();
    }
  }

  private ExportResult export(Relation relation, Path target) throws IOException {
    Export export =
        Export.of(relation).format(Format.valueOf(format.name())).overwrite(arguments.overwrite);
    return levels.length == 0 ? export.toFile(target) : export.toFolder(target, levels);
  }

  private static OutputFormat impliedFormat(Arguments arguments) {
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
