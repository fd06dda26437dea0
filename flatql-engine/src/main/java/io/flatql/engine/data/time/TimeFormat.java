package io.flatql.engine.data.time;

import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;
import static io.flatql.planner.type.ScalarType.WALL_CLOCK;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A format of strftime and strptime, split into its text and its % specifiers. */
public final class TimeFormat {
  private static final String SPECIFIERS = "aAwudbhBmyYGHIpMSnfgzZjUWV";
  private static final String UNPADDED_SPECIFIERS = "dmyHIMSj";
  private static final Map<Character, String> SHORTHANDS =
      Map.of('c', "%Y-%m-%d %H:%M:%S", 'x', "%Y-%m-%d", 'X', "%H:%M:%S", 'T', "%H:%M:%S");

  /** The specifiers that a pattern of Java's writes alike in any locale. */
  private static final Map<Character, String> JAVA_FIELDS =
      Map.of(
          'Y', "uuuu", 'y', "uu", 'm', "MM", 'd', "dd", 'j', "DDD", 'H', "HH", 'I', "hh", 'M', "mm",
          'S', "ss");

  /** What may stand between those. Elasticsearch finds a meaning in most letters, even quoted. */
  private static final String PLAIN_CHARACTERS = " -:/.,_()[]%T0123456789";

  private final String source;
  private final List<Token> tokens = new ArrayList<>();

  /** A specifier's letter, or a character that stands for itself. */
  record Token(char letter, boolean specifier, boolean padded) {}

  public TimeFormat(String source) {
    this.source = source;
    addTokens(source);
  }

  /** A pattern of {@code DateTimeFormatter} that writes the years 0 to 9999 as the format does. */
  public static Optional<String> javaPattern(String format) {
    List<Token> tokens;
    try {
      tokens = new TimeFormat(format).tokens;
    } catch (QueryException invalid) {
      return Optional.empty();
    }
    StringBuilder pattern = new StringBuilder();
    for (Token token : tokens) {
      char letter = token.letter();
      String part = token.specifier() ? JAVA_FIELDS.get(letter) : "'" + letter + "'";
      if (part == null
          || !token.padded()
          || (!token.specifier() && PLAIN_CHARACTERS.indexOf(letter) < 0)) {
        return Optional.empty();
      }
      if (pattern.isEmpty() || pattern.charAt(pattern.length() - 1) != part.charAt(0)) {
        pattern.append(part);
      } else if (token.specifier()) {
        // Java would read two runs of one letter as a single field.
        return Optional.empty();
      } else {
        pattern.insert(pattern.length() - 1, letter);
      }
    }
    return Optional.of(pattern.toString());
  }

  /** Writes a value of a timestamp column. */
  public String format(long units, SqlType type) {
    long micros = Micros.of(units, type);
    StringBuilder text = new StringBuilder();
    LocalDate date = Micros.date(micros);
    long nanoOfDay = Micros.timeOfDay(micros) * Micros.NANOS + Micros.spareNanos(units, type);
    LocalTime time = LocalTime.ofNanoOfDay(nanoOfDay);
    for (Token token : tokens) {
      if (!token.specifier()) {
        text.append(token.letter());
      } else if (token.letter() == 'Z') {
        text.append(type == WALL_CLOCK ? "" : "UTC");
      } else {
        append(text, token, date, time);
      }
    }
    return text.toString();
  }

  /** The kind of timestamp that these formats read: an instant if any has a zone or nanoseconds. */
  public static SqlType resultType(List<TimeFormat> formats) {
    if (formats.stream().anyMatch(format -> format.has('n'))) {
      return TIMESTAMP_NS;
    }
    return formats.stream().anyMatch(format -> format.has('z') || format.has('Z'))
        ? TIMESTAMP
        : WALL_CLOCK;
  }

  /** Reads a time, or throws {@link DateTimeException}. */
  public Instant parse(String text) {
    return new TimeFields(text).read(tokens);
  }

  /** The English name of a month or a weekday, such as "March". */
  public static String nameOf(Enum<?> monthOrDay) {
    String name = monthOrDay.name();
    return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return source;
  }

  private boolean has(char specifier) {
    return tokens.contains(new Token(specifier, true, true));
  }

  private void addTokens(String format) {
    TextCursor cursor = new TextCursor(format);
    while (!cursor.atEnd()) {
      boolean specifier = cursor.skip('%') && cursor.peek() != '%';
      boolean padded = !(specifier && cursor.skip('-'));
      char letter = cursor.peek();
      cursor.skip(letter);
      String shorthand = specifier && padded ? SHORTHANDS.get(letter) : null;
      if (shorthand != null) {
        addTokens(shorthand);
      } else if (!specifier || (padded ? SPECIFIERS : UNPADDED_SPECIFIERS).indexOf(letter) >= 0) {
        tokens.add(new Token(letter, specifier, padded));
      } else {
        throw new QueryException(
            ErrorCode.INVALID_VALUE,
            "The format '%s' has an unknown specifier at position %d; a percent sign is written %%%%"
                .formatted(source, cursor.position()));
      }
    }
  }

  private static void append(StringBuilder text, Token token, LocalDate date, LocalTime time) {
    int width = token.padded() ? 2 : 1;
    int weekday = date.getDayOfWeek().getValue();
    switch (token.letter()) {
      case 'a' -> text.append(nameOf(date.getDayOfWeek()), 0, 3);
      case 'A' -> text.append(nameOf(date.getDayOfWeek()));
      case 'b', 'h' -> text.append(nameOf(date.getMonth()), 0, 3);
      case 'B' -> text.append(nameOf(date.getMonth()));
      case 'w' -> text.append(weekday % 7);
      case 'u' -> text.append(weekday);
      case 'd' -> TimeText.pad(text, date.getDayOfMonth(), width);
      case 'm' -> TimeText.pad(text, date.getMonthValue(), width);
      case 'y' -> TimeText.pad(text, Math.abs(date.getYear()) % 100, width);
      case 'Y' -> appendYear(text, date.getYear());
      case 'G' -> appendYear(text, date.get(IsoFields.WEEK_BASED_YEAR));
      case 'j' -> TimeText.pad(text, date.getDayOfYear(), token.padded() ? 3 : 1);
      case 'U' -> TimeText.pad(text, (date.getDayOfYear() + 6 - weekday % 7) / 7, width);
      case 'W' -> TimeText.pad(text, (date.getDayOfYear() + 7 - weekday) / 7, width);
      case 'V' -> TimeText.pad(text, date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), width);
      case 'H' -> TimeText.pad(text, time.getHour(), width);
      case 'I' -> TimeText.pad(text, time.get(ChronoField.CLOCK_HOUR_OF_AMPM), width);
      case 'p' -> text.append(time.getHour() < 12 ? "AM" : "PM");
      case 'M' -> TimeText.pad(text, time.getMinute(), width);
      case 'S' -> TimeText.pad(text, time.getSecond(), width);
      case 'g' -> TimeText.pad(text, time.get(ChronoField.MILLI_OF_SECOND), 3);
      case 'f' -> TimeText.pad(text, time.get(ChronoField.MICRO_OF_SECOND), 6);
      case 'n' -> TimeText.pad(text, time.get(ChronoField.NANO_OF_SECOND), 9);
      default -> text.append("+00");
    }
  }

  private static void appendYear(StringBuilder text, int year) {
    TimeText.pad(text, year, year < 0 ? 1 : 4);
  }
}
