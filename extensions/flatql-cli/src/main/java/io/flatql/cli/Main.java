package io.flatql.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;

/** The entry point of the runnable jar. */
public final class Main {
  private static final int CLEAN_UP_SECONDS = 10;

  private Main() {}

  /** Runs the command, and exits with a code that says how it went. */
  public static void main(String[] arguments) {
    // The HTTP client would otherwise print each deprecation warning of the cluster.
    LogManager.getLogManager().reset();
    Terminal terminal =
        new Terminal(
            System.in,
            // Unlike System.out, this reports a full disk and a closed pipe.
            new FileOutputStream(FileDescriptor.out),
            new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
            System.getenv(),
            isTerminal(0),
            isTerminal(1),
            isTerminal(2));
    CommandRun command = new CommandRun(terminal);
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(command, finished)));
    ExitCode code;
    try {
      code = command.run(arguments);
    } finally {
      finished.countDown();
    }
    System.exit(code.number());
  }

  /** Lets an interrupted statement close its contexts in the cluster and delete its drafts. */
  private static void cleanUp(CommandRun command, CountDownLatch finished) {
    command.stop();
    try {
      finished.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }

  /** Java's console says only whether input and output both are; Linux can tell them apart. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22
  private static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException notLinux) {
      return System.console() != null;
    }
  }
}
