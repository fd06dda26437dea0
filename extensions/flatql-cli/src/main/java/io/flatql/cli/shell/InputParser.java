package io.flatql.cli.shell;

import io.flatql.cli.session.Script;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the input, and which word Tab completes. */
final class InputParser implements Parser {
  private static final String NAME_PUNCTUATION = "_@.\"\\";

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !ShellCommand.isCommand(line)
        && !Script.of(line).isTerminated()) {
      throw new EOFError(-1, -1, "The statement goes on");
    }
    int start = cursor;
    while (start > 0 && isInName(line, start - 1)) {
      start--;
    }
    return new WordAtCursor(line, cursor, line.substring(start, cursor));
  }

  /** A hyphen after a letter is taken for that of an index such as logs-2026. */
  private static boolean isInName(String line, int at) {
    char character = line.charAt(at);
    return Character.isLetterOrDigit(character)
        || NAME_PUNCTUATION.indexOf(character) >= 0
        || (character == '-' && at > 0 && Character.isLetterOrDigit(line.charAt(at - 1)));
  }

  /** JLine must not quote or escape the word as an operating system's shell would. */
  private record WordAtCursor(String line, int cursor, String word)
      implements CompletingParsedLine {
    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }

    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }
  }
}
