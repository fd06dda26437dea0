package io.flatql.engine.expression.text;

import io.flatql.engine.data.context.FunctionLimits;

/**
 * Looks for one text in another. {@link String#indexOf} can take the product of their lengths in
 * steps, and no time-out ends it, so it is left only the short searches.
 */
public final class Substrings {
  private static final long MOST_PLAIN_STEPS = 1 << 24;
  private static final int LONGEST_PLAIN_PART = 8;
  private static final int LONGEST_UNCOUNTED_SET = 256;
  private static final long HASH_BASE = 0x9E3779B97F4A7C15L;

  private Substrings() {}

  /** Where the part first starts at or after an offset, or -1. */
  public static int indexOf(String text, String part, int from) {
    long steps = (long) (text.length() - from - part.length()) * part.length();
    return steps <= MOST_PLAIN_STEPS || part.length() <= LONGEST_PLAIN_PART
        ? text.indexOf(part, from)
        : rabinKarp(text, part, from);
  }

  /** Where a character first is in a set of characters, or -1. */
  public static int indexOf(String set, int character) {
    if (set.length() > LONGEST_UNCOUNTED_SET) {
      FunctionLimits.current().willWork(set.length());
    }
    return set.indexOf(character);
  }

  /** Replaces every occurrence of a part that is not empty. */
  public static String replace(String text, String part, String replacement) {
    StringBuilder replaced = new StringBuilder(text.length());
    int start = 0;
    for (int at = indexOf(text, part, 0); at >= 0; at = indexOf(text, part, start)) {
      replaced.append(text, start, at).append(replacement);
      start = at + part.length();
    }
    return start == 0 ? text : replaced.append(text, start, text.length()).toString();
  }

  private static int rabinKarp(String text, String part, int from) {
    FunctionLimits limits = FunctionLimits.current();
    int length = part.length();
    long wanted = 0;
    long window = 0;
    long weightOfLeaving = 1;
    for (int i = 0; i < length; i++) {
      wanted = wanted * HASH_BASE + part.charAt(i);
      window = window * HASH_BASE + text.charAt(from + i);
      weightOfLeaving *= HASH_BASE;
    }
    for (int at = from; ; at++) {
      if (window == wanted) {
        limits.willWork(length);
        if (text.startsWith(part, at)) {
          return at;
        }
      }
      if (at + length == text.length()) {
        return -1;
      }
      window = window * HASH_BASE + text.charAt(at + length) - weightOfLeaving * text.charAt(at);
    }
  }
}
