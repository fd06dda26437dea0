package io.flatql.engine.expression.text;

import io.flatql.engine.data.context.FunctionLimits;
import java.util.ArrayList;
import java.util.List;

/**
 * A pattern of LIKE, as the segments between its percent signs. Each segment is matched at the
 * earliest place, and never again, so the time is at worst the text's length times the pattern's.
 */
public final class LikePattern {
  /** Stands for an underscore. No text holds a low surrogate that follows no high one. */
  private static final char ANY_CHARACTER = Character.MIN_LOW_SURROGATE;

  private final boolean ignoreCase;
  private final List<Segment> segments = new ArrayList<>();

  private record Segment(String text, int codePoints, boolean plain) {
    Segment(StringBuilder text) {
      this(
          text.toString(),
          text.codePointCount(0, text.length()),
          text.codePoints().noneMatch(next -> next == ANY_CHARACTER));
    }

    /** Where a match that starts here ends, or -1. */
    int matchAt(String subject, int start) {
      if (plain) {
        return subject.startsWith(text, start) ? start + text.length() : -1;
      }
      int at = start;
      for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
        int wanted = text.codePointAt(i);
        if (at == subject.length()
            || (wanted != ANY_CHARACTER && wanted != subject.codePointAt(at))) {
          return -1;
        }
        at += Character.charCount(subject.codePointAt(at));
      }
      return at;
    }

    /** Where the first match from here on ends, or -1. */
    int find(String subject, int from) {
      if (plain) {
        int start = Substrings.indexOf(subject, text, from);
        return start < 0 ? -1 : start + text.length();
      }
      FunctionLimits limits = FunctionLimits.current();
      for (int at = from;
          at < subject.length();
          at += Character.charCount(subject.codePointAt(at))) {
        limits.willWork(codePoints);
        int end = matchAt(subject, at);
        if (end >= 0) {
          return end;
        }
      }
      return -1;
    }

    boolean endsText(String subject, int from) {
      int start = subject.length();
      for (int i = 0; i < codePoints; i++) {
        if (start == from) {
          return false;
        }
        start -= Character.charCount(subject.codePointBefore(start));
      }
      return matchAt(subject, start) >= 0;
    }
  }

  /** Compiles a pattern, with an escape character or an empty text for none. */
  public LikePattern(String pattern, String escape, boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
    StringBuilder segment = new StringBuilder();
    for (int part : LikeSyntax.parts(pattern, escape)) {
      if (part == LikeSyntax.ANY_TEXT) {
        segments.add(new Segment(segment));
        segment.setLength(0);
      } else if (part == LikeSyntax.ANY_CHARACTER) {
        segment.append(ANY_CHARACTER);
      } else {
        segment.appendCodePoint(ignoreCase ? Character.toLowerCase(part) : part);
      }
    }
    segments.add(new Segment(segment));
  }

  public boolean matches(String text) {
    String subject = ignoreCase ? Characters.lower(text) : text;
    int last = segments.size() - 1;
    int at = segments.get(0).matchAt(subject, 0);
    if (last == 0) {
      return at == subject.length();
    }
    for (int i = 1; i < last && at >= 0; i++) {
      at = segments.get(i).find(subject, at);
    }
    return at >= 0 && segments.get(last).endsText(subject, at);
  }
}
