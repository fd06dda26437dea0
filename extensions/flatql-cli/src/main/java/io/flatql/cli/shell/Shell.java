package io.flatql.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Canceller;
import io.flatql.Explain;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.cli.session.KnownNames;
import io.flatql.cli.session.Script;
import io.flatql.cli.session.Session;
import io.flatql.cli.text.ProgressLine;
import io.flatql.cli.text.TablePrinter;
import io.flatql.cli.text.TerminalText;
import java.io.IOError;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/**
 * Reads statements and commands from the terminal, and prints their results, until the user quits.
 */
public final class Shell {
  /** Loads the parser, the planner and the common operators. It sends no request. */
  private static final String WARM_UP =
      """
      SELECT a.i % 2 AS k, count(*), max(a.i::VARCHAR) FROM range(9) a(i) JOIN range(9) b(i) USING (i)
      WHERE a.i > 1 GROUP BY ALL ORDER BY k LIMIT 5""";

  private final Session session;
  private final Terminal terminal;
  private final PrintWriter out;
  private volatile Canceller running = new Canceller();
  private @Nullable Explain lastExplain;
  private boolean fieldPerLine;

  private Shell(Session session, Terminal terminal) {
    this.session = session;
    this.terminal = terminal;
    this.out = terminal.writer();
  }

  /**
   * Runs the shell on the process's terminal.
   *
   * @param cluster the address to greet the user with
   * @param secrets the credentials in use, which the history must not hold
   * @param stop completes when the process is told to end
   */
  public static void run(
      Session session, String cluster, List<String> secrets, CompletableFuture<?> stop)
      throws IOException {
    var unusedWarmUp = session.flatql().sql(WARM_UP).fetchAsync();
    try (Terminal terminal = TerminalBuilder.builder().encoding(UTF_8).dumb(true).build()) {
      Shell shell = new Shell(session, terminal);
      terminal.handle(Terminal.Signal.INT, signal -> shell.running.cancel());
      var unusedStop = stop.thenRun(Thread.currentThread()::interrupt);
      shell.note("FlatQL on " + cluster + ". End a statement with a semicolon. \\? shows help.");
      shell.loop(shell.lineReader(secrets), stop);
    }
  }

  private LineReader lineReader(List<String> secrets) {
    return LineReaderBuilder.builder()
        .terminal(terminal)
        .parser(new InputParser())
        .completer(new SqlCompleter(new KnownNames(session)))
        .history(new PrivateHistory(secrets))
        .variable(LineReader.HISTORY_FILE, PrivateHistory.file().orElse(null))
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ...> ")
        .option(LineReader.Option.CASE_INSENSITIVE, true)
        .option(LineReader.Option.INSERT_TAB, true)
        // With event expansion, JLine would rewrite the ! and \ of a statement.
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
        .build();
  }

  private void loop(LineReader reader, CompletableFuture<?> stop) {
    boolean goesOn = true;
    while (goesOn && !stop.isDone()) {
      try {
        goesOn = execute(reader.readLine("flatql> "));
      } catch (UserInterruptException interrupted) {
        // Ctrl-C at the prompt drops what was typed.
      } catch (EndOfFileException quit) {
        goesOn = false;
      } catch (IOError | IllegalStateException failure) {
        // When the process is told to end, JLine closes the terminal under its own reader.
        if (!stop.isDone()) {
          throw failure;
        }
      } catch (FlatQLException failure) {
        boolean cancelled = failure.code() == FlatQLException.Code.CANCELLED;
        print(
            cancelled ? "Cancelled" : Session.describe(failure),
            AttributedStyle.DEFAULT.foreground(AttributedStyle.RED));
      }
    }
  }

  /** Runs what was typed, and says whether the shell goes on. */
  private boolean execute(String input) {
    running = new Canceller();
    if (!ShellCommand.isCommand(input)) {
      Script.of(input).statements().forEach(statement -> query(statement.inPlace()));
      return true;
    }
    ShellCommand command = ShellCommand.of(input);
    String argument = ShellCommand.argument(input);
    switch (command) {
      case TABLES, COLUMNS ->
          show(argument.isEmpty() ? tables() : session.prepare("DESCRIBE " + argument));
      case EXPLAIN ->
          print(Objects.toString(lastExplain, "No statement has run yet"), AttributedStyle.DEFAULT);
      case FIELDS -> {
        fieldPerLine = !fieldPerLine;
        note(fieldPerLine ? "Rows are shown one field per line" : "Rows are shown as a table");
      }
      case HELP -> print(ShellCommand.help(), AttributedStyle.DEFAULT);
      case QUIT -> {}
    }
    return command != ShellCommand.QUIT;
  }

  private Relation tables() {
    return session
        .flatql()
        .table("tables", KnownNames.Entry.class, new KnownNames(session).tables())
        .select("name", "type AS kind")
        .orderBy("name");
  }

  private void query(String sql) {
    lastExplain = show(session.prepare(sql));
  }

  private Explain show(Relation relation) {
    ProgressLine progress = new ProgressLine(out, true);
    try (progress;
        RowStream rows = relation.cancelledBy(running).listener(progress).stream()) {
      progress.close();
      TablePrinter printer = new TablePrinter(rows.columns(), out);
      if (fieldPerLine) {
        printer.printFieldPerLine(rows.iterator());
      } else {
        int width = terminal.getSize().getColumns();
        printer.printTable(rows.iterator(), width > 0 ? width : TablePrinter.UNLIMITED);
      }
      note(progress.latest() + (printer.hasCutCells() ? ". \\x shows whole cells" : ""));
      return rows.explain();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void note(String text) {
    print(text, AttributedStyle.DEFAULT.faint());
  }

  private void print(String text, AttributedStyle style) {
    out.println(new AttributedString(TerminalText.lines(text), style).toAnsi(terminal));
    out.flush();
  }
}
