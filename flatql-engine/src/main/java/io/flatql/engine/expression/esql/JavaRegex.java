package io.flatql.engine.expression.esql;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A regular expression of RE2 in Java's syntax. Only a subset is translated: that on which the two
 * agree, and on which Java's backtracking takes a node at most quadratic time. So a group may be
 * optional but not repeated, and there are few repeats.
 *
 * @param isAnchored whether a match can only start at the start of the text
 * @param mayMatchNothing false only if every match has a character
 */
record JavaRegex(String pattern, int groups, boolean isAnchored, boolean mayMatchNothing) {
  private static final int MOST_LENGTH = 500;

  /** Searching for the start of a match counts as a repeat. */
  private static final int MOST_REPEATS = 2;

  /** Each alternative and optional part can double the time. */
  private static final int MOST_CHOICES = 8;

  private static final String ESCAPE = "\\\\(?:[dwsnrt]|\\p{Punct})";
  private static final String MEMBER =
      "(?:[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z]|" + ESCAPE + "|[^\\\\\\[\\]&^-])";

  /** One character or a part of the structure, and then how often it may come. */
  private static final Pattern PART =
      Pattern.compile(
          "(?:(?<character>\\[\\^?-?"
              + MEMBER
              + "++-?]|"
              + ESCAPE
              + "|\\\\[DWS]|[^\\\\\\[\\](){}|^$*+?])"
              + "(?<repeat>(?:[*+?]|\\{(?:0|[1-9]\\d?)(?:,(?:[1-9]\\d?)?)?})\\??)?"
              + "|\\((?:\\?:)?|\\)(?:\\?\\??)?|[|^$])");

  /** The translation, if the pattern is in the subset. */
  static Optional<JavaRegex> of(String source) {
    if (source.length() > MOST_LENGTH
        || source.chars().anyMatch(c -> Character.isSurrogate((char) c))) {
      return Optional.empty();
    }
    StringBuilder pattern = new StringBuilder();
    int depth = 0;
    int repeats = 0;
    int choices = 0;
    boolean hasBranches = false;
    boolean needsCharacter = false;
    Matcher part = PART.matcher(source);
    for (int at = 0; at < source.length(); at = part.end()) {
      if (!part.region(at, source.length()).lookingAt()) {
        return Optional.empty();
      }
      String character = part.group("character");
      String repeat = character == null || part.group("repeat") == null ? "" : part.group("repeat");
      char first = source.charAt(at);
      depth += first == '(' ? 1 : first == ')' ? -1 : 0;
      hasBranches |= first == '|' && depth == 0;
      needsCharacter |= character != null && depth == 0 && !repeat.matches("[*?].*|\\{0.*");
      repeats += repeat.matches("[*+].*|.*,.*") ? 1 : 0;
      choices += first == '|' || repeat.startsWith("?") || part.group().startsWith(")?") ? 1 : 0;
      pattern.append(
          character != null ? inJava(character) + repeat : first == '$' ? "\\z" : part.group());
    }
    boolean isAnchored = source.startsWith("^") && !hasBranches;
    if (repeats + (isAnchored ? 0 : 1) > MOST_REPEATS || choices > MOST_CHOICES) {
      return Optional.empty();
    }
    try {
      int groups = Pattern.compile(pattern.toString()).matcher("").groupCount();
      return Optional.of(
          new JavaRegex(pattern.toString(), groups, isAnchored, hasBranches || !needsCharacter));
    } catch (PatternSyntaxException unbalanced) {
      return Optional.empty();
    }
  }

  /** Java's dot leaves out more kinds of line break, and its white space has the vertical tab. */
  private static String inJava(String character) {
    return character.equals(".")
        ? "[^\\n]"
        : Pattern.compile("\\\\.")
            .matcher(character)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        switch (escape.group()) {
                          case "\\s" -> "[\\t\\n\\f\\r ]";
                          case "\\S" -> "[^\\t\\n\\f\\r ]";
                          default -> escape.group();
                        }));
  }
}
