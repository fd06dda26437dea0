package io.flatql.planner.parser;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Lexeme.Kind;
import io.flatql.planner.syntax.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A reading position among the lexemes of one level of brackets. */
final class LexemeCursor {
  private final List<Lexeme> lexemes;
  private final Lexeme end;
  private int position;

  /** Starts at the first lexeme; {@code end} is the place of whatever follows the last. */
  LexemeCursor(List<Lexeme> lexemes, Span end) {
    this.lexemes = lexemes;
    this.end = new Lexeme(Kind.SYMBOL, end.text(), "", List.of(), end);
  }

  /** A cursor over a number that the statement implies. */
  static LexemeCursor number(String digits, Span span) {
    return new LexemeCursor(List.of(new Lexeme(Kind.NUMBER, digits, "", List.of(), span)), span);
  }

  boolean hasNext() {
    return has(0);
  }

  boolean has(int ahead) {
    return position + ahead < lexemes.size();
  }

  /** The lexeme so far ahead; past the last, one that matches nothing. */
  Lexeme peek(int ahead) {
    return has(ahead) ? lexemes.get(position + ahead) : end;
  }

  @Nullable Lexeme previous() {
    return position == 0 ? null : lexemes.get(position - 1);
  }

  Lexeme next() {
    if (!hasNext()) {
      throw expected("more");
    }
    return lexemes.get(position++);
  }

  /** Moves past so many lexemes, and returns them. */
  LexemeCursor next(int count) {
    int stop = position + count;
    return until(cursor -> position == stop);
  }

  boolean at(String... keys) {
    return matches(0, keys);
  }

  private boolean matches(int ahead, String... keys) {
    for (int i = 0; i < keys.length; i++) {
      if (!peek(ahead + i).is(keys[i])) {
        return false;
      }
    }
    return true;
  }

  /** Moves past the keys if they come next. */
  boolean take(String... keys) {
    boolean found = at(keys);
    position += found ? keys.length : 0;
    return found;
  }

  Lexeme expect(String key) {
    if (!at(key)) {
      throw expected(key);
    }
    return next();
  }

  void expectEnd() {
    if (hasNext()) {
      throw unexpected();
    }
  }

  Identifier name() {
    if (!peek(0).isName()) {
      throw expected("a name");
    }
    return next().identifier();
  }

  /** Reads a list of names in parentheses, if one comes next. */
  List<Identifier> optionalNames() {
    return at("(")
        ? next().inside().split().stream().map(LexemeCursor::onlyName).toList()
        : List.of();
  }

  private Identifier onlyName() {
    Identifier name = peek(0).kind() == Kind.STRING ? next().identifier() : name();
    expectEnd();
    return name;
  }

  /** Moves to the first place that passes the test, or to the end, and returns what lay between. */
  LexemeCursor until(Predicate<LexemeCursor> stop) {
    int start = position;
    while (hasNext() && !stop.test(this)) {
      position++;
    }
    return new LexemeCursor(lexemes.subList(start, position), peek(0).span());
  }

  /** Moves to the given keyword, or to the end, and returns what lay between. */
  LexemeCursor until(String key) {
    return until(cursor -> cursor.at(key) && !cursor.follows("."));
  }

  /** Whether the keys are the lexemes last read. */
  boolean follows(String... keys) {
    return position >= keys.length && matches(-keys.length, keys);
  }

  /** Whether the keyword is among the lexemes still to be read. */
  boolean contains(String key) {
    LexemeCursor rest = new LexemeCursor(lexemes.subList(position, lexemes.size()), end.span());
    rest.until(key);
    return rest.hasNext();
  }

  /** Cuts the rest at its commas into one or more parts. A trailing comma is dropped. */
  List<LexemeCursor> split() {
    List<LexemeCursor> parts = new ArrayList<>();
    do {
      parts.add(until(","));
    } while (take(",") && hasNext());
    return parts;
  }

  /** The text from the start of {@code first} to the last lexeme read. */
  Span since(Lexeme first) {
    return position == 0
        ? first.span()
        : Lexeme.cover(first.span(), lexemes.get(position - 1).span());
  }

  /** The text still to be read. */
  Span rest() {
    return hasNext()
        ? Lexeme.cover(peek(0).span(), lexemes.get(lexemes.size() - 1).span())
        : end.span();
  }

  QueryException expected(String what) {
    Lexeme found = peek(0);
    String instead = found.span().text().isEmpty() ? "the end" : SyntaxErrors.describe(found);
    return SyntaxErrors.syntax(
        "Syntax error: expected " + what + " but found " + instead, found.span());
  }

  /** The fault of a lexeme that has no place here, by name if it belongs to another dialect. */
  QueryException unexpected() {
    // The keyword of a foreign clause may just have been read as an alias.
    Lexeme previous = previous();
    QueryException refusal = previous == null ? null : SyntaxErrors.refusal(previous);
    for (int ahead = 0; refusal == null && ahead < (at("WITH") || at("USING") ? 2 : 1); ahead++) {
      refusal = SyntaxErrors.refusal(peek(ahead));
    }
    return refusal != null ? refusal : SyntaxErrors.unexpectedAfter(previous, peek(0));
  }
}
