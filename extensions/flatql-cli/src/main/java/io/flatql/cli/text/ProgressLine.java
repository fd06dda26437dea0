package io.flatql.cli.text;

import io.flatql.FlatQLException;
import io.flatql.StatementListener;
import io.flatql.StatementStats;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One line on the terminal that a long statement rewrites as it gets on. */
public final class ProgressLine implements StatementListener, AutoCloseable {
  private static final Duration QUIET_START = Duration.ofSeconds(1);

  private final PrintWriter terminal;
  private boolean enabled;
  private int shownLength;
  private String latest = "";

  public ProgressLine(PrintWriter terminal, boolean enabled) {
    this.terminal = terminal;
    this.enabled = enabled;
  }

  private static String describe(StatementStats stats) {
    return String.format(
        Locale.ROOT,
        "%,d %s in %s; %,d fetched, %,.1f MB",
        stats.rowsReturned(),
        stats.rowsReturned() == 1 ? "row" : "rows",
        describe(stats.elapsed()),
        stats.rowsFetched(),
        stats.bytesFetched() / 1e6);
  }

  private static String describe(Duration time) {
    return time.toSeconds() < 1
        ? time.toMillis() + " ms"
        : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1e3);
  }

  @Override
  public synchronized void onProgress(StatementStats soFar) {
    latest = describe(soFar);
    if (enabled && soFar.elapsed().compareTo(QUIET_START) >= 0) {
      rewrite(latest);
    }
  }

  @Override
  public void onEnd(StatementStats total, @Nullable FlatQLException failure) {
    onProgress(total);
  }

  /** The last figures, whether they were shown or not. */
  public synchronized String latest() {
    return latest;
  }

  /** Erases the line for good. */
  @Override
  public synchronized void close() {
    enabled = false;
    if (shownLength > 0) {
      rewrite("");
    }
  }

  private void rewrite(String text) {
    terminal.print(text + " ".repeat(Math.max(0, shownLength - text.length())) + "\r");
    terminal.flush();
    shownLength = text.length();
  }
}
