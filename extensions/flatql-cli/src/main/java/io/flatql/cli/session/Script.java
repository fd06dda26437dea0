package io.flatql.cli.session;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL text, cut at the semicolons that stand outside strings, quoted names and comments.
 *
 * @param isTerminated whether a semicolon ends the last statement, and nothing is left open
 */
public record Script(List<Statement> statements, boolean isTerminated) {
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[A-Za-z_]\\w*+)?\\$");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\w$]*+");
  private static final Pattern LINE_COMMENT = Pattern.compile("--[^\\r\\n]*+");
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}\\uFEFF\\u200B]++");
  private static final int NEVER_CLOSED = -1;

  /**
   * One statement, with the comments before it and without its semicolon.
   *
   * @param offset where in the script the text starts
   * @param line the line of the script on which the text starts, from 1
   * @param column the column of that line, from 1
   */
  public record Statement(String text, int offset, int line, int column) {
    /** The text, indented so that a failure names the script's own line and column. */
    public String inPlace() {
      return "\n".repeat(line - 1) + " ".repeat(column - 1) + text;
    }
  }

  /** Cuts the text. Empty statements are left out. */
  public static Script of(String text) {
    List<Statement> statements = new ArrayList<>();
    Statement previous = new Statement("", 0, 1, 1);
    int start = 0;
    boolean hasCode = false;
    for (int at = 0; at < text.length(); ) {
      if (text.charAt(at) == ';') {
        previous = following(previous, text, start, at);
        if (hasCode) {
          statements.add(previous);
        }
        start = ++at;
        hasCode = false;
      } else {
        int blankEnd = endOfBlank(text, at);
        int end = blankEnd == at ? endOfToken(text, at) : blankEnd;
        hasCode |= blankEnd == at || end == NEVER_CLOSED;
        at = end == NEVER_CLOSED ? text.length() : end;
      }
    }
    if (hasCode) {
      statements.add(following(previous, text, start, text.length()));
    }
    return new Script(List.copyOf(statements), !hasCode);
  }

  /** The statement in which an editor's caret stands, or else the one that the caret follows. */
  public Optional<Statement> statementAt(int caret) {
    return statements.stream()
        .filter(
            statement ->
                statement.offset()
                        + statement.text().length()
                        - statement.text().stripLeading().length()
                    <= caret)
        .reduce((earlier, later) -> later)
        .or(() -> statements.stream().findFirst());
  }

  /** Lines are counted on from the previous statement, so that a long script is read only once. */
  private static Statement following(Statement previous, String script, int start, int end) {
    String before = script.substring(previous.offset(), start);
    int lineBreaks = (int) before.chars().filter(character -> character == '\n').count();
    int column =
        lineBreaks == 0
            ? previous.column() + before.length()
            : before.length() - before.lastIndexOf('\n');
    return new Statement(script.substring(start, end), start, previous.line() + lineBreaks, column);
  }

  /** The end of the white space or comment that starts here, or the same place if none does. */
  private static int endOfBlank(String text, int at) {
    if (!text.startsWith("/*", at)) {
      return endOfMatch(text.startsWith("--", at) ? LINE_COMMENT : SPACE, text, at);
    }
    int depth = 0;
    while (at < text.length()) {
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      at += change == 0 ? 1 : 2;
      depth += change;
      if (depth == 0) {
        return at;
      }
    }
    return NEVER_CLOSED;
  }

  private static int endOfToken(String text, int at) {
    if ("'\"`".indexOf(text.charAt(at)) >= 0) {
      return endOfQuoted(text, at, false);
    }
    if (text.regionMatches(true, at, "E'", 0, 2)) {
      return endOfQuoted(text, at + 1, true);
    }
    String tag = text.substring(at, endOfMatch(DOLLAR_QUOTE, text, at));
    if (!tag.isEmpty()) {
      int close = text.indexOf(tag, at + tag.length());
      return close < 0 ? NEVER_CLOSED : close + tag.length();
    }
    return Math.max(at + 1, endOfMatch(WORD, text, at));
  }

  private static int endOfQuoted(String text, int open, boolean backslashEscapes) {
    String quote = text.substring(open, open + 1);
    for (int at = open + 1; at < text.length(); at++) {
      if (text.startsWith(quote + quote, at) || (backslashEscapes && text.charAt(at) == '\\')) {
        at++;
      } else if (text.startsWith(quote, at)) {
        return at + 1;
      }
    }
    return NEVER_CLOSED;
  }

  private static int endOfMatch(Pattern pattern, String text, int at) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    return matcher.lookingAt() ? matcher.end() : at;
  }
}
