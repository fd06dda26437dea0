package io.flatql;

import java.util.regex.Pattern;

/** Derives a name from a statement's text that is the same whatever values the text holds. */
final class StatementNames {
  private static final int LONGEST_NAME = 120;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<name>\"[^\"]*+\"|[\\p{L}_@][\\p{L}\\p{N}_]*+)"
              + "|(?<comment>--[^\\n]*+|(?s:/\\*.*?(?:\\*/|\\z)))"
              + "|(?:'[^']*+')++"
              + "|-?\\d[\\d_]*+(?:\\.\\d*+)?(?:[eE][-+]?\\d++)?");

  private static final Pattern VALUE_LIST = Pattern.compile("\\?(?: ?, ?\\?)++");
  private static final Pattern SPACES = Pattern.compile("\\s++");

  private StatementNames() {}

  /** The text on one line, with {@code ?} for each literal or list of them. A long one is cut. */
  static String of(String text) {
    StringBuilder shape = new StringBuilder();
    var tokens = TOKEN.matcher(text);
    while (tokens.find()) {
      boolean isName = tokens.start("name") >= 0;
      tokens.appendReplacement(shape, isName ? "$0" : tokens.start("comment") >= 0 ? " " : "?");
    }
    String line = SPACES.matcher(tokens.appendTail(shape)).replaceAll(" ").strip();
    String name = VALUE_LIST.matcher(line).replaceAll("?");
    return name.length() <= LONGEST_NAME
        ? name
        : "%s... #%08x".formatted(name.substring(0, LONGEST_NAME), name.hashCode());
  }
}
