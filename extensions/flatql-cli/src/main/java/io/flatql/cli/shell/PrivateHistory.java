package io.flatql.cli.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/**
 * A history that leaves out any input with a credential, in a file that only its owner can read.
 */
final class PrivateHistory extends DefaultHistory {
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)(password|passwd|secret|token|api[_-]?key|authorization)\\w*[\"'`]?\\s*"
              + "([=:'(]|i?like\\b|in\\b)"
              + "|\\b(apikey|bearer|basic) [\\w+/=.-]{16}"
              + "|://[^/\\s:]+:[^/\\s]+@");

  private final List<String> secrets;

  PrivateHistory(List<String> secrets) {
    this.secrets = secrets;
  }

  /** The file, or nothing if no private one can be made, as in a home folder that is read-only. */
  static Optional<Path> file() {
    Path file = Path.of(System.getProperty("user.home"), ".flatql_history");
    try {
      if (Files.notExists(file)) {
        Files.createFile(file);
      }
      if (Files.isRegularFile(file)) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        return Optional.of(file);
      }
      return Optional.empty();
    } catch (IOException | UnsupportedOperationException notPrivate) {
      return Optional.empty();
    }
  }

  @Override
  public void add(Instant time, String input) {
    if (secrets.stream().noneMatch(input::contains) && !CREDENTIAL.matcher(input).find()) {
      super.add(time, input);
    }
  }
}
