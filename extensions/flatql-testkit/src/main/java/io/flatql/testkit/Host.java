package io.flatql.testkit;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a local node needs of the operating system. Elasticsearch refuses to run as root, so for
 * root it runs as {@code nobody}.
 */
final class Host {
  private static final String USER = System.getProperty("user.name");
  private static final boolean ROOT = USER.equals("root");
  private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
  private static final String NOBODY = "65534";
  private static final int TAIL_LINES = 30;

  private Host() {}

  /** The folder for installations. Root's is outside its home, which others may not enter. */
  static Path cache() throws IOException {
    String configured = System.getProperty("flatql.test.cache");
    if (configured != null) {
      return Files.createDirectories(Path.of(configured).toAbsolutePath());
    }
    if (!ROOT) {
      return Files.createDirectories(
          Path.of(System.getProperty("user.home"), ".cache", "flatql-testkit"));
    }
    Path cache =
        Files.createDirectories(Path.of(System.getProperty("java.io.tmpdir"), "flatql-testkit"));
    if (!Files.getOwner(cache, LinkOption.NOFOLLOW_LINKS).getName().equals(USER)) {
      throw new IOException(cache + " belongs to another user; set flatql.test.cache");
    }
    run(List.of("chmod", "755", cache.toString()));
    return cache;
  }

  /** The words to put before a command so that it runs as the node's user. */
  static List<String> asNodeUser() {
    if (!ROOT) {
      return List.of();
    }
    return MAC
        ? List.of("sudo", "-n", "-u", "nobody")
        : List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
  }

  static void handToNodeUser(Path folder) throws IOException {
    if (ROOT) {
      run(List.of("chown", "-R", MAC ? "nobody" : NOBODY, folder.toString()));
    }
  }

  /** Runs a command to its end. If it fails, the exception holds the end of its output. */
  static void run(List<String> command) throws IOException {
    Path output = Files.createTempFile("flatql-command", ".log");
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      process.getOutputStream().close();
      if (process.waitFor() != 0) {
        throw new IOException(command.get(0) + " failed:\n" + tail(output));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(command.get(0) + " was interrupted");
    } finally {
      Files.delete(output);
    }
  }

  static String tail(Path file) {
    try {
      List<String> lines = Files.readAllLines(file);
      return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    } catch (IOException e) {
      return "(cannot read " + file + ": " + e + ")";
    }
  }

  static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
