package io.flatql.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Canceller;
import io.flatql.Explain;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.connect.ClusterConnection;
import io.flatql.connect.ConnectionSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One run of the command, from its arguments to its exit code. */
final class Command {
  private static final String REPLACEMENT_CHARACTER = "\uFFFD";

  private final Terminal terminal;
  private final Canceller canceller;

  Command(Terminal terminal, Canceller canceller) {
    this.terminal = terminal;
    this.canceller = canceller;
  }

  ExitCode run(String... words) {
    Arguments arguments = new Arguments();
    CommandLine parser =
        new CommandLine(arguments)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUnmatchedOptionsArePositionalParams(true)
            .setPosixClusteredShortOptionsAllowed(false)
            .setExpandAtFiles(false);
    try {
      requireDecoded(words);
      parser.parseArgs(words);
      if (arguments.help) {
        print(usage(parser));
      } else if (arguments.version) {
        String version = Command.class.getPackage().getImplementationVersion();
        print("flatql " + Objects.requireNonNullElse(version, "(not packaged)") + "\n");
      } else {
        execute(arguments);
      }
      return ExitCode.SUCCESS;
    } catch (CommandLine.ParameterException failure) {
      return fail(ExitCode.USAGE, failure.getMessage() + ". See flatql --help");
    } catch (FlatQLException failure) {
      return fail(ExitCode.of(failure.code()), failure.getMessage());
    } catch (IOException failure) {
      // A reader such as head has had enough, which is nothing to complain about.
      return "Broken pipe".equals(failure.getMessage())
          ? ExitCode.OUTPUT_ERROR
          : fail(ExitCode.OUTPUT_ERROR, "Cannot write: " + IoMessages.of(failure));
    }
  }

  private void execute(Arguments arguments) throws IOException {
    String sql = StatementText.read(arguments, terminal);
    Output output = new Output(arguments);
    ConnectionSettings settings = ConnectionArguments.read(arguments, terminal.environment());
    boolean showsProgress =
        Objects.requireNonNullElse(arguments.progress, terminal.errIsInteractive());
    ProgressLine progress = new ProgressLine(terminal.err(), showsProgress);
    try (progress;
        ClusterConnection cluster = ClusterConnection.open(settings)) {
      Relation relation = cluster.flatql().sql(sql).cancelledBy(canceller).listener(progress);
      if (arguments.timeoutSeconds != null) {
        relation = relation.timeout(Duration.ofSeconds(arguments.timeoutSeconds));
      }
      // On a terminal, the rows themselves show the progress.
      Runnable beforePrinting = terminal.outIsInteractive() ? progress::close : () -> {};
      Explain explain = output.write(relation, terminal.out(), beforePrinting);
      progress.close();
      if (showsProgress && arguments.out != null) {
        terminal.err().println(arguments.out + ": " + progress.latest());
      }
      if (arguments.explain) {
        terminal.err().println(explain);
      }
    }
  }

  /** Java replaces the bytes that the locale cannot decode, which would change what is asked. */
  private static void requireDecoded(String... words) {
    if (Stream.of(words).anyMatch(word -> word.contains(REPLACEMENT_CHARACTER))) {
      throw Arguments.unusable(
          "An argument has characters that this locale cannot decode. Set LC_ALL=C.UTF-8,"
              + " or give the statement as a file");
    }
  }

  private static String usage(CommandLine parser) {
    parser
        .getCommandSpec()
        .usageMessage()
        .exitCodeList(ExitCode.help())
        .footer(ConnectionArguments.help());
    return parser.getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  private void print(String text) throws IOException {
    terminal.out().write(text.getBytes(UTF_8));
  }

  private ExitCode fail(ExitCode code, @Nullable String message) {
    terminal.err().println("flatql: " + message);
    return code;
  }
}
