package io.flatql.engine.expression.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;

/** Operations on the code points of a text. */
public final class Characters {
  private static final Pattern GRAPHEME = Pattern.compile("\\X");
  private static final int SHARP_S = 'ß';
  private static final int CAPITAL_SHARP_S = 'ẞ';

  private Characters() {}

  /** Maps each character by itself, so that the length never changes. */
  public static String lower(String text) {
    return isAscii(text) ? text.toLowerCase(Locale.ROOT) : map(text, Character::toLowerCase);
  }

  /** Maps each character by itself, so that the length never changes. */
  public static String upper(String text) {
    return isAscii(text) ? text.toUpperCase(Locale.ROOT) : map(text, Characters::upper);
  }

  public static int upper(int character) {
    return character == SHARP_S ? CAPITAL_SHARP_S : Character.toUpperCase(character);
  }

  /** Reverses the order of what a reader sees as characters. */
  public static String reverse(String text) {
    if (isAscii(text)) {
      return new StringBuilder(text).reverse().toString();
    }
    Deque<String> graphemes = new ArrayDeque<>();
    GRAPHEME.matcher(text).results().forEach(match -> graphemes.push(match.group()));
    return String.join("", graphemes);
  }

  /** Replaces the characters of one set with those of another, and drops those left over. */
  public static String translate(String text, String from, String to) {
    int[] replacements = to.codePoints().toArray();
    return map(
        text,
        next -> {
          int at = Substrings.indexOf(from, next);
          if (at < 0) {
            return next;
          }
          int index = from.codePointCount(0, at);
          return index < replacements.length ? replacements[index] : -1;
        });
  }

  public static String trim(String text, IntPredicate unwanted, boolean atStart, boolean atEnd) {
    int start = 0;
    int end = text.length();
    while (atStart && start < end && unwanted.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (atEnd && start < end && unwanted.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  /** The parts between the separators: at least one. An empty separator splits every character. */
  public static List<String> split(String text, String separator) {
    if (separator.isEmpty()) {
      return text.isEmpty()
          ? List.of(text)
          : text.codePoints().mapToObj(Character::toString).toList();
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end = Substrings.indexOf(text, separator, 0);
        end >= 0;
        end = Substrings.indexOf(text, separator, start)) {
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  /** Maps each code point, and drops those that map to -1. */
  private static String map(String text, IntUnaryOperator mapping) {
    StringBuilder mapped = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int replacement = mapping.applyAsInt(text.codePointAt(at));
      if (replacement >= 0) {
        mapped.appendCodePoint(replacement);
      }
    }
    return mapped.toString();
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > Byte.MAX_VALUE) {
        return false;
      }
    }
    return true;
  }
}
