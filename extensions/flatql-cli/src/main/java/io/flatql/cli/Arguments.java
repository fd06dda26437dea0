package io.flatql.cli;

import io.flatql.FlatQLException;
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
    customSynopsis = "flatql [OPTION...] [SQL | FILE.sql]",
    description = {
      "Runs one SQL statement over Elasticsearch indices. With neither SQL nor a file, it reads"
          + " the statement from standard input.",
      "",
      "Credentials come from FLATQL_USER and FLATQL_PASSWORD, or FLATQL_API_KEY.",
      ""
    },
    sortOptions = false,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n")
final class Arguments {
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
      description = "Read the statement from a UTF-8 file.")
  @Nullable Path file;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table, csv or jsonl; with --out also parquet, parquet_for_duckdb, parquet_for_spark or"
              + " arrow. By default the extension of --out, or table.")
  @Nullable OutputFormat format;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "PATH",
      description =
          "Write a file, or with --partition-by a folder. It appears once it is complete.")
  @Nullable Path out;

  @Option(
      names = "--partition-by",
      split = ",",
      paramLabel = "COLUMN[:PERIOD]",
      description = "One folder per value of a column, or per year, month, day or hour of it.")
  List<String> partitionBy = new ArrayList<>();

  @Option(names = "--overwrite", description = "Replace the file or export at --out.")
  boolean overwrite;

  @Option(
      names = "--explain",
      description = "After the rows, print the plan and the requests to standard error.")
  boolean explain;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail if the statement takes longer. By default there is no limit.")
  @Nullable Integer timeoutSeconds;

  @Option(
      names = "--progress",
      negatable = true,
      description = "Show progress on standard error. By default only on a terminal.")
  @Nullable Boolean progress;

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

  static FlatQLException unusable(String message) {
    return new FlatQLException(FlatQLException.Code.INVALID_PARAMETER, message);
  }
}
