package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.Identifier;
import java.util.List;

/**
 * A word, literal or symbol of a statement, or a pair of brackets with all that they hold.
 *
 * @param text a name or string without its quotes and escapes; the index of a parameter
 * @param key what keywords and symbols are matched against: a word in upper case, a symbol, or a
 *     group's opening bracket; empty for everything else
 */
record Lexeme(Kind kind, String text, String key, List<Lexeme> children, Span span) {
  /** The key of a {@code CASE ... END} group, which no word can have. */
  static final String CASE_GROUP = "CASE END";

  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    GROUP
  }

  boolean is(String keyword) {
    return key.equals(keyword);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** Whether the other lexeme follows with no space between the two. */
  boolean touches(Lexeme next) {
    return span.end() == next.span.start();
  }

  Identifier identifier() {
    return new Identifier(text, kind != Kind.WORD, span);
  }

  /** A cursor over what this group holds. */
  LexemeCursor inside() {
    return new LexemeCursor(children, new Span(span.source(), span.end() - 1, span.end()));
  }

  /** The comma list that this group holds, which may be empty. */
  List<LexemeCursor> entries() {
    return children.isEmpty() ? List.of() : inside().split();
  }

  /** The text from the start of the first span to the end of the last. */
  static Span cover(Span first, Span last) {
    return new Span(first.source(), first.start(), Math.max(first.end(), last.end()));
  }
}
