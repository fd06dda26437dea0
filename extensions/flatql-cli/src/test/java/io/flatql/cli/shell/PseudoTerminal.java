package io.flatql.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The command in a process of its own, on a pseudo-terminal that script(1) provides. */
final class PseudoTerminal implements AutoCloseable {
  static final int COLUMNS = 70;
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern ESCAPE_SEQUENCE =
      Pattern.compile("\\e(\\[[?>\\d;$ ]*[A-Za-z]|[=>])|\\r");

  private final Process process;
  private final Path transcript;
  private int seen;

  PseudoTerminal(Path home, Map<String, String> environment) throws IOException {
    String command =
        "stty cols %d rows 40; exec \"$JAVA\" -XX:TieredStopAtLevel=1 -Duser.home=\"$HOME\" %s"
            .formatted(COLUMNS, Main.class.getName());
    ProcessBuilder builder =
        System.getProperty("os.name").startsWith("Mac")
            ? new ProcessBuilder("script", "-q", "/dev/null", "sh", "-c", command)
            // A build that runs in the background ignores Ctrl-C, and its children would too.
            : new ProcessBuilder(
                "env", "--default-signal=INT", "script", "-qefc", command, "/dev/null");
    builder.environment().putAll(environment);
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "CLASSPATH", System.getProperty("java.class.path"),
                "HOME", home.toString(),
                "SHELL", "/bin/sh",
                "TERM", "xterm"));
    transcript = home.resolve("transcript");
    process = builder.redirectErrorStream(true).redirectOutput(transcript.toFile()).start();
  }

  void type(String keys) throws IOException {
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Waits for the text, and returns what has been shown since the last wait, up to its end. */
  String await(String text) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!shown().contains(text) && process.isAlive() && Instant.now().isBefore(deadline)) {
      Thread.sleep(10);
    }
    String shown = shown();
    assertThat(shown).contains(text);
    int end = shown.indexOf(text) + text.length();
    seen += end;
    return shown.substring(0, end);
  }

  int awaitExit() throws InterruptedException {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private String shown() throws IOException {
    String all =
        ESCAPE_SEQUENCE.matcher(new String(Files.readAllBytes(transcript), UTF_8)).replaceAll("");
    return all.substring(seen);
  }
}
