package io.flatql.planner.parser;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Lexeme.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into lexemes by DuckDB's rules for quotes, escapes, numbers and comments. */
final class Lexer {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:\\d++(?:_\\d++)*+(?:\\.(?:\\d++(?:_\\d++)*+)?+)?+|\\.\\d++(?:_\\d++)*+)"
              + "(?:[eE][+-]?\\d++)?+");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[A-Za-z_]\\w*+)?\\$");
  private static final Pattern NUMBERED_PARAMETER = Pattern.compile("[$?]([1-9]\\d{0,5})(?!\\d)");

  /** Longest first, so that the first match is the longest. */
  private static final List<String> LONG_SYMBOLS =
      List.of(
          "!~~*", "!~~", "~~*", "~~~", "!~*", "->>", "<=>", "<->", "::", ":=", "=>", "==", "!=",
          "<>", "<=", ">=", "<<", ">>", "||", "//", "**", "->", "~~", "!~", "~*", "&&", "@>", "<@",
          "^@");

  private static final Set<String> BEFORE_PARAMETER = Set.of("LIMIT", "OFFSET", "*");
  private static final Set<String> BEFORE_SLICE = Set.of("[", "]", ")");

  private final String source;
  private final List<Lexeme> lexemes = new ArrayList<>();
  private int position;
  private int questionMarks;
  private boolean numberedParameters;

  private Lexer(String source) {
    this.source = source;
  }

  static List<Lexeme> lex(String source) {
    Lexer lexer = new Lexer(source);
    while (lexer.skipSpaceAndComments()) {
      lexer.lexeme();
    }
    return lexer.lexemes;
  }

  private boolean skipSpaceAndComments() {
    while (position < source.length()) {
      if (isSpace(charAt(position))) {
        position++;
      } else if (source.startsWith("--", position)) {
        while (position < source.length() && charAt(position) != '\n' && charAt(position) != '\r') {
          position++;
        }
      } else if (source.startsWith("/*", position)) {
        skipBlockComment();
      } else {
        return true;
      }
    }
    return false;
  }

  private void skipBlockComment() {
    int start = position;
    int depth = 0;
    do {
      if (position >= source.length()) {
        throw neverClosed("comment", start);
      } else if (source.startsWith("/*", position)) {
        depth++;
        position += 2;
      } else if (source.startsWith("*/", position)) {
        depth--;
        position += 2;
      } else {
        position++;
      }
    } while (depth > 0);
  }

  private void lexeme() {
    int start = position;
    char first = charAt(start);
    char second = charAt(start + 1);
    if (first == '\'') {
      add(Kind.STRING, quoted("string", false), start);
    } else if ((first == 'e' || first == 'E') && second == '\'') {
      position++;
      add(Kind.STRING, quoted("string", true), start);
    } else if ((first == 'n' || first == 'N') && second == '\'') {
      position++;
      add(Kind.STRING, quoted("string", false), start);
    } else if (first == '"' || first == '`') {
      quotedName();
    } else if (isDigit(first) || (first == '.' && isDigit(second))) {
      number();
    } else if (startsWord(first) || (first == '@' && startsWord(second))) {
      word();
    } else if (first == '?' || first == '$') {
      parameterOrDollarQuote();
    } else {
      symbol();
    }
  }

  private void word() {
    int start = position++;
    while (startsWord(charAt(position)) || isDigit(charAt(position)) || charAt(position) == '$') {
      position++;
    }
    add(Kind.WORD, source.substring(start, position), start);
  }

  private void number() {
    int start = position;
    Matcher number = matcher(NUMBER);
    position = number.lookingAt() ? number.end() : start + 1;
    add(Kind.NUMBER, source.substring(start, position).replace("_", ""), start);
  }

  private void quotedName() {
    int start = position;
    String name = quoted("quoted name", false);
    if (name.isEmpty()) {
      throw SyntaxErrors.syntax(
          "A quoted name cannot be empty; strings take single quotes", spanFrom(start));
    }
    add(Kind.QUOTED_NAME, name, start);
  }

  private String quoted(String what, boolean backslashEscapes) {
    int start = position;
    char quote = charAt(position++);
    StringBuilder value = new StringBuilder();
    while (position < source.length()) {
      char next = charAt(position++);
      if (next == quote && charAt(position) != quote) {
        return value.toString();
      } else if (next == '\\' && backslashEscapes) {
        value.append(escaped());
      } else {
        position += next == quote ? 1 : 0;
        value.append(next);
      }
    }
    throw neverClosed(what, start);
  }

  private char escaped() {
    char letter = charAt(position++);
    if (isDigit(letter) || letter == 'x' || letter == 'u' || letter == 'U') {
      throw SyntaxErrors.unsupported("A numeric escape", "use chr(code)", spanFrom(position - 2));
    }
    int known = "bfnrt".indexOf(letter);
    return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
  }

  private void parameterOrDollarQuote() {
    int start = position;
    Matcher numbered = matcher(NUMBERED_PARAMETER);
    Matcher quote = matcher(DOLLAR_QUOTE);
    if (numbered.lookingAt()) {
      position = numbered.end();
      numberedParameters = true;
      add(Kind.PARAMETER, String.valueOf(Integer.parseInt(numbered.group(1)) - 1), start);
    } else if (charAt(start) == '?') {
      position++;
      add(Kind.PARAMETER, String.valueOf(questionMarks++), start);
    } else if (quote.lookingAt()) {
      int close = source.indexOf(quote.group(), quote.end());
      if (close < 0) {
        throw neverClosed("string", start);
      }
      position = close + quote.group().length();
      add(Kind.STRING, source.substring(quote.end(), close), start);
    } else {
      symbol();
    }
    if (numberedParameters && questionMarks > 0) {
      throw SyntaxErrors.syntax("Use either ? or numbered parameters, not both", spanFrom(start));
    }
  }

  private void symbol() {
    int start = position++;
    for (String symbol : LONG_SYMBOLS) {
      // In a<@timestamp the @ belongs to the name.
      if (source.startsWith(symbol, start)
          && !(symbol.endsWith("@") && startsWord(charAt(start + symbol.length())))) {
        position = start + symbol.length();
        break;
      }
    }
    add(Kind.SYMBOL, source.substring(start, position), start);
  }

  private void add(Kind kind, String text, int start) {
    boolean isKeyed = kind == Kind.SYMBOL || (kind == Kind.WORD && !namesParameter(start));
    String key = isKeyed ? text.toUpperCase(Locale.ROOT) : "";
    lexemes.add(new Lexeme(kind, text, key, List.of(), spanFrom(start)));
  }

  /** Whether the word that starts here is a parameter's name, and so no keyword: {@code :from}. */
  private boolean namesParameter(int start) {
    int count = lexemes.size();
    if (count == 0 || !lexemes.get(count - 1).is(":") || charAt(start - 1) != ':') {
      return false;
    }
    Lexeme before = count == 1 ? null : lexemes.get(count - 2);
    // After a bracket, the colon may be that of a slice.
    return before == null
        || BEFORE_PARAMETER.contains(before.key())
        || (Keywords.awaitsOperand(before) && !BEFORE_SLICE.contains(before.key()));
  }

  private Matcher matcher(Pattern pattern) {
    return pattern.matcher(source).region(position, source.length());
  }

  private char charAt(int index) {
    return index < source.length() ? source.charAt(index) : '\0';
  }

  private Span spanFrom(int start) {
    return new Span(source, start, position);
  }

  private QueryException neverClosed(String what, int start) {
    return SyntaxErrors.syntax(
        "This " + what + " is never closed", new Span(source, start, source.length()));
  }

  /** Text pasted from a page or a file may hold no-break spaces and a byte order mark. */
  private static boolean isSpace(char character) {
    return Character.isWhitespace(character)
        || Character.isSpaceChar(character)
        || character == '\uFEFF'
        || character == '\u200B';
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private static boolean startsWord(char character) {
    boolean typographicQuote = character >= '\u2018' && character <= '\u201F';
    return character < 128
        ? Character.isLetter(character) || character == '_'
        : !isSpace(character) && !typographicQuote;
  }
}
