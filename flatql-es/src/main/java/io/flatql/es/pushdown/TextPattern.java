package io.flatql.es.pushdown;

import static io.flatql.engine.expression.text.LikeSyntax.ANY_CHARACTER;
import static io.flatql.engine.expression.text.LikeSyntax.ANY_TEXT;

import io.flatql.engine.expression.text.LikeSyntax;
import io.flatql.planner.error.QueryException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pattern of LIKE as code points and wildcards, to be spelled as Elasticsearch reads one. */
final class TextPattern {
  private static final int LAST_ASCII = 127;

  /** Each such wildcard after a star can double the automaton that the cluster builds. */
  private static final int MOST_LOOSE_CHARACTERS = 5;

  private static final int MOST_STARS = 8;

  private final int[] parts;

  private TextPattern(int[] parts) {
    this.parts = parts;
  }

  /** Null for a faulty pattern, which the engine reports. */
  static @Nullable TextPattern like(String pattern, String escape) {
    try {
      return new TextPattern(LikeSyntax.parts(pattern, escape));
    } catch (QueryException faulty) {
      return null;
    }
  }

  /** The literal text, with anything allowed before or after it. */
  static TextPattern around(boolean before, String text, boolean after) {
    IntStream start = before ? IntStream.of(ANY_TEXT) : IntStream.empty();
    IntStream end = after ? IntStream.of(ANY_TEXT) : IntStream.empty();
    return new TextPattern(
        IntStream.concat(IntStream.concat(start, text.codePoints()), end).toArray());
  }

  /**
   * A wider pattern that needs only ASCII case folding. Letters outside ASCII fold to i and k, so
   * those two become wildcards as well.
   */
  TextPattern foldingOnlyAscii() {
    return new TextPattern(
        Arrays.stream(parts)
            .map(part -> part > LAST_ASCII || "iIkK".indexOf(part) >= 0 ? ANY_CHARACTER : part)
            .toArray());
  }

  /** The text before the first wildcard. */
  String prefix() {
    return new String(parts, 0, prefixLength());
  }

  boolean isLiteral() {
    return prefixLength() == parts.length;
  }

  /** Whether the pattern matches just the texts that start with its prefix. */
  boolean isPrefix() {
    return !isLiteral()
        && Arrays.stream(parts).skip(prefixLength()).allMatch(part -> part == ANY_TEXT);
  }

  boolean isSimpleEnough() {
    int[] tail = Arrays.stream(parts).dropWhile(part -> part != ANY_TEXT).toArray();
    return Arrays.stream(tail).filter(part -> part == ANY_TEXT).count() <= MOST_STARS
        && Arrays.stream(tail).filter(part -> part == ANY_CHARACTER).count()
            <= MOST_LOOSE_CHARACTERS;
  }

  /** The same pattern, of a text whose case is changed before it is matched. */
  RegexTree asRegex(LetterCase applied) {
    return RegexTree.sequence(
        Arrays.stream(parts)
            .mapToObj(
                part ->
                    switch (part) {
                      case ANY_TEXT -> RegexTree.Repeat.ANY_TEXT;
                      case ANY_CHARACTER -> RegexTree.CharacterClass.ANY;
                      default -> RegexTree.letter(part, applied);
                    })
            .toList());
  }

  TextPattern inLowerCase() {
    return new TextPattern(
        Arrays.stream(parts).map(part -> part < 0 ? part : Character.toLowerCase(part)).toArray());
  }

  /** The pattern of a {@code wildcard} query. */
  String wildcard() {
    StringBuilder wildcard = new StringBuilder();
    for (int part : parts) {
      switch (part) {
        case ANY_TEXT -> wildcard.append('*');
        case ANY_CHARACTER -> wildcard.append('?');
        case '*', '?', '\\' -> wildcard.append('\\').appendCodePoint(part);
        default -> wildcard.appendCodePoint(part);
      }
    }
    return wildcard.toString();
  }

  private int prefixLength() {
    return (int) Arrays.stream(parts).takeWhile(part -> part >= 0).count();
  }
}
