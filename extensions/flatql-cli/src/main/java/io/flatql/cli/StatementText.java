package io.flatql.cli;

import static io.flatql.cli.CommandArguments.unusable;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.cli.files.TextInput;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the statements from an argument, a file or standard input. */
final class StatementText {
  private static final Pattern OPTION = Pattern.compile("(--?[\\w-]+)(=.*)?");
  private static final Pattern FILE_NAME = Pattern.compile("(?i).+\\.sql");
  private static final int MOST_MEGABYTES = 64;

  private StatementText() {}

  static boolean isGiven(CommandArguments arguments) {
    return arguments.file != null || !arguments.words.isEmpty();
  }

  static String read(CommandArguments arguments, InputStream standardInput) {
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
      throw unusable("Give the SQL as one argument, in quotes, or give one file");
    }
    if (arguments.file != null) {
      return read(arguments.file);
    }
    if (words.isEmpty() || words.get(0).equals("-")) {
      return read(standardInput, "Standard input");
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
      return TextInput.read(in, UTF_8, MOST_MEGABYTES);
    } catch (CharacterCodingException otherEncoding) {
      throw unusable(source + " is not UTF-8. Save it in that encoding");
    } catch (IOException failure) {
      throw unusable(source + " cannot be read: " + IoMessages.of(failure));
    }
  }
}
