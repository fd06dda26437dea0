package io.flatql.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.StatementStats;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  @Test
  void onlyALongStatementShowsALineAndErasesIt() {
    StringWriter terminal = new StringWriter();
    try (ProgressLine progress = new ProgressLine(new PrintWriter(terminal), true)) {
      progress.onProgress(new StatementStats(1, "", Duration.ofMillis(200), 1, 10, 100, 0));
      assertThat(terminal.toString()).isEmpty();
      progress.onProgress(new StatementStats(1, "", Duration.ofSeconds(2), 9, 5000, 2500000, 1200));
    }

    String line = "1,200 rows in 2.0 s; 5,000 fetched, 2.5 MB";
    assertThat(terminal).hasToString(line + "\r" + " ".repeat(line.length()) + "\r");
  }
}
