package io.flatql.engine.data.time;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.IntPredicate;

/** A position in a text that is being parsed. Bad input throws {@link DateTimeException}. */
final class TextCursor {
  /** The most digits that always fit a long. */
  static final int MOST_DIGITS = 18;

  private static final int NANO_DIGITS = 9;

  private final String text;
  private int position;

  TextCursor(String text) {
    this.text = text;
  }

  int position() {
    return position;
  }

  boolean atEnd() {
    return position == text.length();
  }

  /** The next character, or 0 at the end. */
  char peek() {
    return atEnd() ? 0 : text.charAt(position);
  }

  boolean atDigit() {
    return peek() >= '0' && peek() <= '9';
  }

  boolean skip(char expected) {
    boolean found = !atEnd() && peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  /** Skips a word, in any case, if it comes next. */
  boolean skip(String word) {
    boolean found = text.regionMatches(true, position, word, 0, word.length());
    position += found ? word.length() : 0;
    return found;
  }

  boolean skipSpaces() {
    int start = position;
    while (Character.isWhitespace(peek())) {
      position++;
    }
    return position > start;
  }

  void expect(char expected) {
    require(skip(expected));
  }

  /** Reads from one digit up to the given number of them. */
  long number(int mostDigits) {
    require(atDigit());
    long value = 0;
    for (int i = 0; i < mostDigits && atDigit(); i++) {
      value = value * 10 + text.charAt(position++) - '0';
    }
    return value;
  }

  long number(int mostDigits, long least, long greatest) {
    long value = number(mostDigits);
    require(value >= least && value <= greatest);
    return value;
  }

  /** Reads up to the given number of digits after a decimal point, as billionths. */
  long fraction(int mostDigits) {
    long billionths = 0;
    for (int i = 0; i < NANO_DIGITS || (i < mostDigits && atDigit()); i++) {
      int digit = i < mostDigits && atDigit() ? text.charAt(position++) - '0' : 0;
      billionths = i < NANO_DIGITS ? billionths * 10 + digit : billionths;
    }
    return billionths;
  }

  /** Reads the characters that pass the test. */
  String take(IntPredicate test) {
    int start = position;
    while (!atEnd() && test.test(peek())) {
      position++;
    }
    return text.substring(start, position);
  }

  /** Reads Z, an offset such as +02 or -05:30, or the name of a time zone. */
  ZoneId zone() {
    boolean west = skip('-');
    if (west || skip('+')) {
      long seconds = number(2) * 3600;
      seconds += skip(':') || atDigit() ? number(2, 0, 59) * 60 : 0;
      seconds += skip(':') ? number(2, 0, 59) : 0;
      return ZoneOffset.ofTotalSeconds((int) (west ? -seconds : seconds));
    }
    String name = take(next -> Character.isLetterOrDigit(next) || "/_+-".indexOf(next) >= 0);
    ZoneId zone =
        name.equalsIgnoreCase("Z") || name.equalsIgnoreCase("UTC")
            ? ZoneOffset.UTC
            : Zones.find(name);
    if (zone == null) {
      throw new DateTimeException("unknown time zone");
    }
    return zone;
  }

  void require(boolean condition) {
    if (!condition) {
      throw new DateTimeException("unexpected text near position " + (position + 1));
    }
  }
}
