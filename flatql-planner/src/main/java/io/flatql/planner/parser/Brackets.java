package io.flatql.planner.parser;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Lexeme.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pairs brackets, and {@code CASE} with {@code END}, into groups, and holds nesting to its limit.
 */
final class Brackets {
  private static final Map<String, String> CLOSERS =
      Map.of("(", ")", "[", "]", "{", "}", "CASE", "END");
  private static final Set<String> SEPARATORS = Set.of(",", "AND", "OR", "WHEN", "THEN", "ELSE");
  private static final Set<String> COMBINERS =
      Set.of("UNION", "INTERSECT", "EXCEPT", "MINUS", "JOIN", "PIVOT", "UNPIVOT");

  private final List<Lexeme> flat;
  private int position;

  private Brackets(List<Lexeme> flat) {
    this.flat = flat;
  }

  static List<Lexeme> nest(List<Lexeme> flat) {
    List<Lexeme> nested = new Brackets(flat).level(null, 0);
    checkedTreeDepth(nested);
    return nested;
  }

  /** Reads up to and including what closes the opener, or to the end if there is none. */
  private List<Lexeme> level(@Nullable Lexeme opener, int depth) {
    List<Lexeme> level = new ArrayList<>();
    String closer = opener == null ? null : CLOSERS.get(opener.key());
    while (position < flat.size()) {
      Lexeme next = flat.get(position++);
      Lexeme previous = level.isEmpty() ? null : level.get(level.size() - 1);
      if (next.key().equals(closer) && (!next.is("END") || !Keywords.awaitsOperand(previous))) {
        return level;
      } else if (next.kind() == Kind.SYMBOL && CLOSERS.containsValue(next.key())) {
        throw opener == null ? SyntaxErrors.unexpected(next) : neverClosed(opener);
      }
      level.add(opens(next, previous) ? group(next, depth + 1) : next);
    }
    if (opener != null) {
      throw neverClosed(opener);
    }
    return level;
  }

  private boolean opens(Lexeme lexeme, @Nullable Lexeme previous) {
    if (!lexeme.is("CASE")) {
      return CLOSERS.containsKey(lexeme.key());
    }
    // The word is a name in t.case, case.id and use-case-2026.
    Lexeme next = flat.get(Math.min(position, flat.size() - 1));
    boolean nameGoesOn = lexeme.touches(next) && (next.is(".") || next.is("-"));
    return !nameGoesOn && !Keywords.precedesName(previous);
  }

  private Lexeme group(Lexeme opener, int depth) {
    if (depth > SqlParser.MAX_NESTING) {
      throw SyntaxErrors.limit(
          "Brackets and CASE nest more than " + SqlParser.MAX_NESTING + " deep", opener.span());
    }
    List<Lexeme> children = level(opener, depth);
    String key = opener.is("CASE") ? Lexeme.CASE_GROUP : opener.key();
    Span span = Lexeme.cover(opener.span(), flat.get(position - 1).span());
    return new Lexeme(Kind.GROUP, opener.text(), key, children, span);
  }

  /**
   * Estimates how deep the syntax tree will be. A run such as {@code a + b + c} or a row of joins
   * nests without any brackets, and every later stage recurses into it.
   */
  private static int checkedTreeDepth(List<Lexeme> level) {
    int run = 0;
    int longestRun = 0;
    int combined = 0;
    int deepestGroup = 0;
    boolean inFrom = false;
    boolean inRows = false;
    int depth = 0;
    LexemeCursor cursor = new LexemeCursor(level, Span.NONE);
    while (cursor.hasNext()) {
      Clause clause = Clause.at(cursor);
      Lexeme lexeme = cursor.next();
      inFrom = clause == null ? inFrom : clause == Clause.FROM;
      inRows = lexeme.is("VALUES") || (inRows && (lexeme.is(",") || isRow(lexeme)));
      boolean combines = COMBINERS.contains(lexeme.key()) || (inFrom && !inRows && lexeme.is(","));
      combined += combines ? 1 : 0;
      run = combines || SEPARATORS.contains(lexeme.key()) ? 0 : run + weight(lexeme);
      longestRun = Math.max(longestRun, run);
      if (lexeme.kind() == Kind.GROUP) {
        deepestGroup = Math.max(deepestGroup, checkedTreeDepth(lexeme.children()));
      }
      depth = longestRun + combined + deepestGroup;
      if (depth > SqlParser.MAX_CHAIN) {
        throw SyntaxErrors.limit(
            "More than " + SqlParser.MAX_CHAIN + " operators, joins or set operations are chained",
            lexeme.span());
      }
    }
    return depth;
  }

  private static boolean isRow(Lexeme lexeme) {
    return lexeme.is("(") && !Keywords.isQuery(lexeme);
  }

  /** How many levels the lexeme may add to a run. */
  private static int weight(Lexeme lexeme) {
    return lexeme.kind() == Kind.SYMBOL || lexeme.is("[") || Operators.startsWith(lexeme.key())
        ? 1
        : 0;
  }

  private static QueryException neverClosed(Lexeme opener) {
    return SyntaxErrors.syntax(
        "This " + opener.key() + " has no matching " + CLOSERS.get(opener.key()), opener.span());
  }
}
