package io.flatql.cli;

import static io.flatql.cli.Arguments.unusable;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the statement from an argument, a file or standard input. */
final class StatementText {
  private static final Pattern OPTION = Pattern.compile("(--?[\\w-]+)(=.*)?");
  private static final Pattern FILE_NAME = Pattern.compile("(?i).+\\.sql");
  private static final int MOST_BYTES = 64 << 20;

  private StatementText() {}

  static String read(Arguments arguments, Terminal terminal) {
    List<String> words = arguments.words;
    // A statement may start with a comment, so the parser leaves unknown options among the words.
    // Only their names are repeated: a value may be a password.
    for (String word : words) {
      Matcher option = OPTION.matcher(word);
      if (option.matches()) {
        throw unusable("There is no option " + option.group(1) + ". See flatql --help");
      }
    }
    if (words.size() + (arguments.file == null ? 0 : 1) > 1) {
      throw unusable("Give one statement, in quotes, or one file");
    }
    if (arguments.file != null) {
      return read(arguments.file);
    }
    if (words.isEmpty() && terminal.inIsInteractive()) {
      throw unusable("Give a statement, a file or standard input. See flatql --help");
    }
    if (words.isEmpty() || words.get(0).equals("-")) {
      return read(terminal.in(), "Standard input");
    }
    return isFileName(words.get(0)) ? read(Path.of(words.get(0))) : words.get(0);
  }

  /** A statement can end in ".sql" too, but then it has spaces and names no file. */
  private static boolean isFileName(String word) {
    return FILE_NAME.matcher(word).matches() && (!word.contains(" ") || new File(word).exists());
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException failure) {
      throw unusable("Cannot read " + IoMessages.of(failure));
    }
  }

  private static String read(InputStream in, String source) {
    try {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw unusable(source + " holds more than " + (MOST_BYTES >> 20) + " MB");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException otherEncoding) {
      throw unusable(source + " is not UTF-8. Save it in that encoding");
    } catch (IOException failure) {
      throw unusable(source + " cannot be read: " + IoMessages.of(failure));
    }
  }
}
