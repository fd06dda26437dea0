package io.flatql.es.pushdown;

import io.flatql.planner.expression.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the common part of RE2's syntax into a tree that matches at least the same texts. */
final class RegexReader {
  private static final Pattern FLAGS = Pattern.compile("\\(\\?([is]+)\\)");
  private static final Pattern GROUP = Pattern.compile("\\((?:\\?:|\\?P?<\\w+>|(?!\\?))");
  private static final Pattern COUNT =
      Pattern.compile("(?:([*+?])|\\{(0|[1-9]\\d*)(,(0|[1-9]\\d*)?)?\\})\\??");
  private static final Map<Character, String> NAMED_CLASSES =
      Map.of('d', "0-9", 'w', "0-9A-Za-z\\_", 's', "\t\n\f\r ");

  private final String source;
  private final LetterCase letterCase;
  private final boolean dotMatchesAll;
  private int at;
  private boolean isExact;
  private boolean isUnderstood = true;

  private RegexReader(String source, LetterCase letterCase, boolean dotMatchesAll) {
    this.source = source;
    this.letterCase = letterCase;
    this.dotMatchesAll = dotMatchesAll;
    this.isExact = letterCase != LetterCase.FOLDED;
  }

  /**
   * The test that a valid expression makes, or null if it has syntax that is not read here.
   *
   * @param applied what is done to the operand's case before it is matched
   * @param isWhole whether the expression must match the whole text, and not just a part
   */
  static ValueTest.@Nullable Matches read(
      Expr operand, LetterCase applied, String source, String options, boolean isWhole) {
    Matcher flags = FLAGS.matcher(source);
    boolean hasFlags = flags.lookingAt();
    String all = options + (hasFlags ? flags.group(1) : "");
    if (!all.matches("[is]*")) {
      return null;
    }
    RegexReader reader =
        new RegexReader(
            source.substring(hasFlags ? flags.end() : 0),
            all.contains("i") ? LetterCase.FOLDED : applied,
            all.contains("s"));
    List<RegexTree> alternatives = new ArrayList<>();
    do {
      alternatives.add(reader.anchored(isWhole));
    } while (reader.take('|'));
    return reader.isUnderstood && !reader.hasMore()
        ? new ValueTest.Matches(operand, alternatives, reader.isExact)
        : null;
  }

  private RegexTree anchored(boolean isWhole) {
    List<RegexTree> parts = new ArrayList<>();
    if (!take('^') && !isWhole) {
      parts.add(RegexTree.Repeat.ANY_TEXT);
    }
    parts.add(sequence());
    if (!take('$') && !isWhole) {
      parts.add(RegexTree.Repeat.ANY_TEXT);
    }
    return RegexTree.sequence(parts);
  }

  private RegexTree sequence() {
    List<RegexTree> parts = new ArrayList<>();
    while (isUnderstood && hasMore() && "|)$".indexOf(source.charAt(at)) < 0) {
      parts.add(repeated(atom()));
    }
    return RegexTree.sequence(parts);
  }

  private RegexTree repeated(RegexTree atom) {
    Matcher count = take(COUNT);
    if (count == null) {
      return atom;
    }
    String sign = count.group(1);
    if (sign != null) {
      return RegexTree.repeat(
          atom, sign.equals("+") ? 1 : 0, sign.equals("?") ? 1 : RegexTree.UNBOUNDED);
    }
    String most = count.group(count.group(3) == null ? 2 : 4);
    return RegexTree.repeat(
        atom,
        Integer.parseInt(count.group(2)),
        most == null ? RegexTree.UNBOUNDED : Integer.parseInt(most));
  }

  private RegexTree atom() {
    if (take(GROUP) != null) {
      List<RegexTree> options = new ArrayList<>();
      do {
        options.add(sequence());
      } while (take('|'));
      isUnderstood &= take(')');
      return RegexTree.sequence(List.of(RegexTree.choice(options)));
    }
    if (take('[')) {
      return characterClass();
    }
    if (take('.')) {
      return dotMatchesAll ? RegexTree.CharacterClass.ANY : new RegexTree.CharacterClass("[^\n]");
    }
    if (source.startsWith("\\b", at)) {
      at += 2;
      isExact = false;
      return RegexTree.Sequence.EMPTY;
    }
    char name = escapedName();
    String members = NAMED_CLASSES.get(Character.toLowerCase(name));
    if (members != null) {
      at += 2;
      return oneOf(members, Character.isUpperCase(name));
    }
    isUnderstood &= "(^{*+?".indexOf(source.charAt(at)) < 0;
    return RegexTree.letter(character(), letterCase);
  }

  private RegexTree characterClass() {
    boolean isNegated = take('^');
    StringBuilder members = new StringBuilder();
    do {
      String named = NAMED_CLASSES.get(escapedName());
      if (named != null) {
        at += 2;
        members.append(named);
        continue;
      }
      isUnderstood &= !source.startsWith("[:", at);
      int first = character();
      members.append(RegexTree.escaped(first));
      if (!source.startsWith("-]", at) && take('-')) {
        // Lucene takes an escaped backslash for a class, which cannot start a range.
        isUnderstood &= first != '\\';
        members.append('-').append(RegexTree.escaped(character()));
      }
    } while (isUnderstood && !take(']'));
    return oneOf(members.toString(), isNegated);
  }

  /** A class that may hold letters stands for any character once the case is changed. */
  private RegexTree oneOf(String members, boolean isNegated) {
    if (letterCase != LetterCase.KEPT && !members.chars().allMatch(member -> member < 'A')) {
      isExact = false;
      return RegexTree.CharacterClass.ANY;
    }
    return new RegexTree.CharacterClass((isNegated ? "[^" : "[") + members + "]");
  }

  /** Reads a plain or an escaped character. */
  private int character() {
    boolean isEscaped = take('\\');
    int character = source.codePointAt(at);
    at += Character.charCount(character);
    if (!isEscaped || !Character.isLetterOrDigit(character)) {
      return character;
    }
    int control = "tnrf".indexOf(character);
    isUnderstood &= control >= 0;
    return "\t\n\r\f".charAt(Math.max(0, control));
  }

  /** The character after the next one if that is a backslash, and otherwise a space. */
  private char escapedName() {
    return source.startsWith("\\", at) ? source.charAt(at + 1) : ' ';
  }

  private boolean hasMore() {
    return at < source.length();
  }

  private boolean take(char expected) {
    boolean found = hasMore() && source.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern syntax) {
    Matcher matcher = syntax.matcher(source).region(at, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }
}
