package io.flatql.engine.expression.text;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.stream.IntStream;

/** Reads the wildcards and escapes of a pattern of LIKE. */
public final class LikeSyntax {
  /** Stands for a percent sign. */
  public static final int ANY_TEXT = -1;

  /** Stands for an underscore. */
  public static final int ANY_CHARACTER = -2;

  private LikeSyntax() {}

  /**
   * The pattern as literal code points and wildcards.
   *
   * @param escape the escape character, or an empty text for none
   * @throws QueryException if the pattern or the escape is faulty
   */
  public static int[] parts(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw new QueryException(ErrorCode.INVALID_VALUE, "ESCAPE takes one character, or none");
    }
    int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
    IntStream.Builder parts = IntStream.builder();
    boolean escaped = false;
    for (int next : pattern.codePoints().toArray()) {
      if (escaped) {
        parts.add(next);
      } else if (next != escapeCharacter) {
        parts.add(next == '%' ? ANY_TEXT : next == '_' ? ANY_CHARACTER : next);
      }
      escaped = !escaped && next == escapeCharacter;
    }
    if (escaped) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE, "The pattern '" + pattern + "' ends with its escape character");
    }
    return parts.build().toArray();
  }
}
