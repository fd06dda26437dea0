package io.flatql.cli;

import io.flatql.FlatQLException;
import io.flatql.cli.files.DateOrder;
import io.flatql.cli.files.DecimalMark;
import io.flatql.export.PartitionMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line, as picocli fills it in. */
@CommandLine.Command(
    name = "flatql",
    customSynopsis = {
      "flatql [OPTION...] [SQL | FILE.sql]",
      "       flatql ui [OPTION...] [EXAMPLES.sql]"
    },
    description = {
      "Runs SQL over Elasticsearch indices. With neither SQL nor a file, it opens a shell on a"
          + " terminal, and otherwise reads standard input. flatql ui serves a console for your"
          + " browser.",
      "",
      "Credentials come from FLATQL_USER and FLATQL_PASSWORD, or FLATQL_API_KEY.",
      ""
    },
    sortOptions = false,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n")
final class CommandArguments {
  @Parameters(hidden = true)
  List<String> words = new ArrayList<>();

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The cluster, such as https://host:9200. By default FLATQL_URL.")
  @Nullable String url;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the statements from a UTF-8 file.")
  @Nullable Path file;

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "The value of :NAME. Repeat a name to fill IN (:NAME).")
  List<String> parameters = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "NAME=FILE",
      description = "A CSV, TSV, JSON Lines or Parquet file, as a table of that name.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "How to read 01/02/2026 in a --table file that leaves it open.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "point or comma: how to read 1.234 in a file that leaves it open.")
  @Nullable DecimalMark decimalMark;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of --table files. By default UTF-8.")
  Charset encoding = StandardCharsets.UTF_8;

  @Option(
      names = "--all-text",
      description = "Look for no numbers or dates in the text of --table files.")
  boolean allText;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table, csv or jsonl; with --out also parquet, parquet_for_duckdb, parquet_for_spark or"
              + " arrow. By default the extension of --out, or table.")
  @Nullable OutputFormat format;

  @Option(
      names = "--raw",
      description = "Write CSV cells as they are, with no guard against formulas.")
  boolean raw;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "PATH",
      description =
          "Write a file, or with --partition-by a folder. It appears once it is complete."
              + " A name that ends in .gz is compressed.")
  @Nullable Path out;

  @Option(
      names = "--partition-by",
      split = ",",
      paramLabel = "COLUMN[:PERIOD]",
      description = "One folder per value of a column, or per year, month, day or hour of it.")
  List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--partitions",
      paramLabel = "MODE",
      description = "add or replace only the statement's partitions, and keep the others.")
  @Nullable PartitionMode partitions;

  @Option(names = "--overwrite", description = "Replace the file or export at --out.")
  boolean overwrite;

  @Option(
      names = "--explain",
      description = "After the rows, print the plan and the requests to standard error.")
  boolean explain;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail if a statement takes longer. By default there is no limit.")
  @Nullable Integer timeoutSeconds;

  @Option(
      names = "--progress",
      negatable = true,
      description = "Show progress on standard error. By default only on a terminal.")
  @Nullable Boolean progress;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The console's port. By default a free one.")
  int port;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "A setting of the connection; see below.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  /** Whether an option asks for rows in a form or a place that only a script has. */
  boolean directsOutput() {
    return format != null
        || out != null
        || raw
        || explain
        || overwrite
        || partitions != null
        || !partitionBy.isEmpty();
  }

  static FlatQLException unusable(String message) {
    return new FlatQLException(FlatQLException.Code.INVALID_PARAMETER, message);
  }
}
