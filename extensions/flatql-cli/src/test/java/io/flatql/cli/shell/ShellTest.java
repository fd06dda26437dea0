package io.flatql.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One shell serves all the tests. Each leaves it at an empty prompt. */
class ShellTest {
  private static final String PROMPT = "flatql> ";
  private static final String PASSWORD = "correct-horse";
  private static final String CTRL_C = "\3";
  private static final String CTRL_D = "\4";
  private static final String CTRL_P = "\20";

  @TempDir static Path home;
  private static FaultProxy proxy;
  private static PseudoTerminal terminal;

  @BeforeAll
  static void start() throws Exception {
    TestCluster cluster = TestCluster.shared();
    cluster.deleteIndex("shell_parts");
    cluster.load(
        "shell_parts",
        "{\"label\": \"bolt\", \"weight\": 12}",
        "{\"label\": \"nut\", \"weight\": 3}",
        "{\"label\": \"pin\", \"weight\": 1}");
    proxy = FaultProxy.to(cluster.url());
    terminal =
        new PseudoTerminal(
            home,
            Map.of(
                "FLATQL_URL",
                proxy.url().toString(),
                "FLATQL_USER",
                "reader",
                "FLATQL_PASSWORD",
                PASSWORD,
                "FLATQL_FETCH_LIMIT",
                "2"));
    terminal.await(PROMPT);
  }

  @AfterAll
  static void quit() throws Exception {
    try {
      terminal.type(CTRL_D);
      assertThat(terminal.awaitExit()).isZero();
    } finally {
      terminal.close();
      proxy.close();
      TestCluster.shared().deleteIndex("shell_parts");
    }
  }

  @Test
  void aStatementSpansLinesAndEndsWithItsFigures() throws Exception {
    terminal.type("SELECT label, 'a;\r");
    terminal.await("...> ");
    terminal.type("b' AS x FROM shell_parts\r");

    assertThat(enter("WHERE weight != 3 AND weight > 5;"))
        .contains("label  x\n-----  -----\nbolt   a;\\nb\n")
        .containsPattern("1 row in .* 1 fetched");
    assertThat(enter("\\explain")).contains("shell_parts", "pushed");
  }

  @Test
  void commandsShowTablesAndColumns() throws Exception {
    assertThat(enter("\\tables")).containsPattern("shell_parts +index");
    assertThat(enter("\\d shell_parts")).contains("weight", "BIGINT");
    assertThat(enter("\\nope")).contains("no command \\nope");
  }

  @Test
  void tabCompletesTablesColumnsAndFunctions() throws Exception {
    assertThat(enter("FROM shell_pa\tp SELECT leve\t'a', p.lab\t) AS d WHERE wei\t = 3;"))
        .contains("d\n-\n3\n");
  }

  @Test
  void aTableFitsTheTerminalAndFieldsAreWhole() throws Exception {
    String wide = "SELECT 1 AS n, repeat('ab', 50) AS x;";

    assertThat(enter(wide).lines().filter(line -> line.contains("abab")))
        .singleElement()
        .matches(line -> line.length() == PseudoTerminal.COLUMNS && line.endsWith("…"));
    enter("\\x");
    assertThat(enter(wide)).contains("n  1\nx  " + "ab".repeat(50) + "\n");
    enter("\\x");
  }

  @Test
  @Timeout(120)
  void ctrlCCancelsTheStatementAndNotTheShell() throws Exception {
    proxy.faults().goSilent();
    int before = proxy.requests();
    terminal.type("SELECT count(*) FROM shell_parts;\r");
    while (proxy.requests() == before) {
      Thread.sleep(10);
    }
    terminal.type(CTRL_C);
    terminal.await("Cancelled");
    terminal.await(PROMPT);
    proxy.faults().heal();
    terminal.type("SELECT half");
    terminal.await("half");
    terminal.type(CTRL_C);
    terminal.await(PROMPT);

    assertThat(enter("SELECT 6 * 7;")).contains("42");
  }

  @Test
  void theFetchLimitSaysHowToRaiseIt() throws Exception {
    assertThat(enter("FROM shell_parts;")).contains("limit of 2", "--set fetchLimit=");
  }

  @Test
  void theHistoryIsPrivateAndHoldsNoCredentials() throws Exception {
    enter("SELECT 11 * 11;");
    enter("SELECT '" + PASSWORD + "';");
    enter("SET api_key = 'other-secret';");
    enter("SELECT 'https://me:other-secret@host';");

    assertThat(enter(CTRL_P)).contains("121");
    Path history = home.resolve(".flatql_history");
    assertThat(history).content().contains("11 * 11").doesNotContain(PASSWORD, "other-secret");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
        .isEqualTo("rw-------");
  }

  /** Types the keys and Enter, and returns what is shown before the next prompt. */
  private static String enter(String keys) throws IOException, InterruptedException {
    terminal.type(keys + "\r");
    return terminal.await("\n" + PROMPT);
  }
}
