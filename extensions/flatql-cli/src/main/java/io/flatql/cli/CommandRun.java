package io.flatql.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Canceller;
import io.flatql.Explain;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.cli.console.ConsoleServer;
import io.flatql.cli.session.Script;
import io.flatql.cli.session.Session;
import io.flatql.cli.shell.Shell;
import io.flatql.cli.text.ProgressLine;
import io.flatql.cli.text.TerminalText;
import io.flatql.connect.ClusterConnection;
import io.flatql.connect.ConnectionSettings;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One run of the command, from its arguments to its exit code. */
final class CommandRun {
  private static final String REPLACEMENT_CHARACTER = "\uFFFD";
  private static final String CONSOLE_WORD = "ui";

  private final Terminal terminal;
  private final Canceller canceller = new Canceller();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();

  CommandRun(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Makes {@link #run} cancel its statements and return. Any thread may call it. */
  void stop() {
    canceller.cancel();
    stop.complete(null);
  }

  ExitCode run(String... words) {
    CommandArguments arguments = new CommandArguments();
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
        String version = CommandRun.class.getPackage().getImplementationVersion();
        print("flatql " + Objects.requireNonNullElse(version, "(not packaged)") + "\n");
      } else {
        execute(arguments);
      }
      return ExitCode.SUCCESS;
    } catch (CommandLine.ParameterException failure) {
      return fail(ExitCode.USAGE, failure.getMessage() + ". See flatql --help");
    } catch (FlatQLException failure) {
      return fail(ExitCode.of(failure.code()), Session.describe(failure));
    } catch (IOException failure) {
      // A reader such as head has had enough, which is nothing to complain about.
      return "Broken pipe".equals(failure.getMessage())
          ? ExitCode.OUTPUT_ERROR
          : fail(ExitCode.OUTPUT_ERROR, "Cannot write: " + IoMessages.of(failure));
    }
  }

  private void execute(CommandArguments arguments) throws IOException {
    if (arguments.words.indexOf(CONSOLE_WORD) == 0) {
      arguments.words.remove(0);
      serveConsole(arguments);
    } else if (StatementText.isGiven(arguments) || !terminal.inIsInteractive()) {
      runScript(arguments);
    } else {
      openShell(arguments);
    }
  }

  private void runScript(CommandArguments arguments) throws IOException {
    List<Script.Statement> statements =
        Script.of(StatementText.read(arguments, terminal.in())).statements();
    Output output = new Output(arguments);
    if (statements.isEmpty()) {
      throw new FlatQLException(FlatQLException.Code.SYNTAX_ERROR, "The statement is empty");
    }
    if (statements.size() > 1 && arguments.out != null) {
      throw CommandArguments.unusable(
          "--out takes the rows of one statement, and there are " + statements.size());
    }
    try (ClusterConnection cluster =
        ClusterConnection.open(settings(arguments, /* interactive= */ false))) {
      Session session = SessionArguments.read(arguments, cluster.flatql(), terminal.err());
      for (Script.Statement statement : statements) {
        runStatement(session.prepare(statement.inPlace()), output, arguments);
      }
    }
  }

  private void runStatement(Relation statement, Output output, CommandArguments arguments)
      throws IOException {
    boolean showsProgress =
        Objects.requireNonNullElse(arguments.progress, terminal.errIsInteractive());
    ProgressLine progress = new ProgressLine(terminal.err(), showsProgress);
    Explain explain;
    try (progress) {
      // On a terminal, the rows themselves show the progress.
      Runnable beforePrinting = terminal.outIsInteractive() ? progress::close : () -> {};
      explain =
          output.write(
              statement.cancelledBy(canceller).listener(progress), terminal.out(), beforePrinting);
    }
    if (showsProgress && arguments.out != null) {
      terminal.err().println(arguments.out + ": " + progress.latest());
    }
    if (arguments.explain) {
      terminal.err().println(explain);
    }
  }

  private void openShell(CommandArguments arguments) throws IOException {
    if (arguments.directsOutput() || !terminal.outIsInteractive()) {
      throw CommandArguments.unusable(
          "Give a statement, a file or standard input. The shell prints only to a terminal,"
              + " and takes no output options");
    }
    ConnectionSettings settings = settings(arguments, /* interactive= */ true);
    try (ClusterConnection cluster = ClusterConnection.open(settings)) {
      Session session = SessionArguments.read(arguments, cluster.flatql(), terminal.err());
      Shell.run(session, settings.url(), ConnectionArguments.secrets(settings), stop);
    }
  }

  private void serveConsole(CommandArguments arguments) throws IOException {
    if (arguments.directsOutput()) {
      throw CommandArguments.unusable("The console takes no output options");
    }
    Script examples =
        Script.of(
            StatementText.isGiven(arguments) ? StatementText.read(arguments, terminal.in()) : "");
    ConnectionSettings settings = settings(arguments, /* interactive= */ true);
    try (ClusterConnection cluster = ClusterConnection.open(settings)) {
      Session session = SessionArguments.read(arguments, cluster.flatql(), terminal.err());
      try (ConsoleServer console =
          ConsoleServer.start(session, settings.url(), examples, arguments.port)) {
        print("The console is at " + console.address() + "\n");
        print("Whoever has this address can use your credentials. Ctrl-C stops the console.\n");
        stop.join();
      }
    }
  }

  private ConnectionSettings settings(CommandArguments arguments, boolean interactive) {
    return ConnectionArguments.read(arguments, terminal.environment(), interactive);
  }

  /** Java replaces the bytes that the locale cannot decode, which would change what is asked. */
  private static void requireDecoded(String... words) {
    if (Stream.of(words).anyMatch(word -> word.contains(REPLACEMENT_CHARACTER))) {
      throw CommandArguments.unusable(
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

  private ExitCode fail(ExitCode code, String message) {
    terminal.err().println("flatql: " + TerminalText.lines(message));
    return code;
  }
}
