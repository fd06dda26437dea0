package io.flatql.planner.parser;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Names;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Lexeme.Kind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parser's error messages. */
final class SyntaxErrors {
  /** Words of other dialects, each with the way to do without it. */
  private static final Map<String, String> REFUSED =
      Map.ofEntries(
          Map.entry("FOR", "FlatQL only reads, and takes no locks"),
          Map.entry("INTO", "FlatQL only reads"),
          Map.entry("COLLATE", "strings compare by code point; use lower() to ignore case"),
          Map.entry("GLOB", "use LIKE or regexp_matches"),
          Map.entry("REGEXP", "use regexp_matches"),
          Map.entry("~*", "use regexp_matches(text, pattern, 'i')"),
          Map.entry("!~*", "use NOT regexp_matches(text, pattern, 'i')"),
          Map.entry("<=>", "use IS NOT DISTINCT FROM or, for vectors, list_cosine_distance"),
          Map.entry("<->", "use list_distance"),
          Map.entry("OVERLAPS", "compare the bounds"),
          Map.entry(":=", "pass arguments by position"),
          Map.entry("=>", "pass arguments by position; for FLATTEN, use UNNEST(list)"),
          Map.entry("PIVOT", "put the join that it follows in a subquery"),
          Map.entry("UNPIVOT", "put the join that it follows in a subquery"),
          Map.entry("SAMPLE", "use LIMIT"),
          Map.entry("TABLESAMPLE", "use LIMIT"),
          Map.entry("PERCENT", "give a number of rows"),
          Map.entry("TIES", "use QUALIFY rank() OVER (...) <= n"),
          Map.entry("PREWHERE", "use WHERE, which goes to the cluster where it can"),
          Map.entry("FINAL", "leave it out"),
          Map.entry("SETTINGS", "set options on the connection"),
          Map.entry("FORMAT", "leave it out"),
          Map.entry("TOTALS", "use GROUP BY ROLLUP (...)"),
          Map.entry("ROLLUP", "for WITH ROLLUP, use GROUP BY ROLLUP (...)"),
          Map.entry("CUBE", "for WITH CUBE, use GROUP BY CUBE (...)"),
          Map.entry("FILL", "join to generate_series"),
          Map.entry("CONNECT", "use WITH RECURSIVE"),
          Map.entry("MATCH_RECOGNIZE", "use window functions"),
          Map.entry("APPLY", "use a LATERAL join"),
          Map.entry("SEPARATOR", "use string_agg(value, separator)"));

  private static final List<String> OFTEN_MISSPELT =
      List.of(
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "LIMIT",
          "JOIN",
          "UNION",
          "BETWEEN",
          "DISTINCT");

  private SyntaxErrors() {}

  static QueryException syntax(String message, Span span) {
    return new QueryException(ErrorCode.SYNTAX_ERROR, message, span);
  }

  static QueryException unsupported(String what, String wayOut, Span span) {
    return new QueryException(ErrorCode.UNSUPPORTED, what + " is not supported: " + wayOut, span);
  }

  static QueryException limit(String message, Span span) {
    return new QueryException(ErrorCode.LIMIT_EXCEEDED, message, span);
  }

  /** The refusal of a construct that the lexeme names, if it names one. */
  static @Nullable QueryException refusal(Lexeme lexeme) {
    String wayOut = REFUSED.get(lexeme.key());
    return wayOut == null ? null : unsupported(lexeme.key(), wayOut, lexeme.span());
  }

  static QueryException unexpected(Lexeme lexeme) {
    QueryException fault = syntax("Syntax error: unexpected " + describe(lexeme), lexeme.span());
    return lexeme.is("|") ? fault.adding("FlatQL reads SQL, and not the pipes of ES|QL") : fault;
  }

  /** A misspelt keyword passes for an alias, so that the fault only shows one lexeme later. */
  static QueryException unexpectedAfter(@Nullable Lexeme previous, Lexeme lexeme) {
    if (lexeme.kind() == Kind.NUMBER && lexeme.text().startsWith(".")) {
      return nameWithLeadingDigit(lexeme.span());
    }
    if (previous != null && previous.is("(") && lexeme.is("(")) {
      return unexpected(lexeme)
          .adding("A function takes one list of arguments, as in quantile(x, 0.95)");
    }
    for (Lexeme suspect : previous == null ? List.of(lexeme) : List.of(lexeme, previous)) {
      for (String keyword : OFTEN_MISSPELT) {
        if (Names.isOneSlipFrom(suspect.key(), keyword)) {
          String hint = ". Should " + suspect.text() + " be " + keyword + "?";
          return syntax(
              "Syntax error: unexpected " + describe(lexeme) + hint,
              Lexeme.cover(suspect.span(), lexeme.span()));
        }
      }
    }
    return unexpected(lexeme);
  }

  static QueryException nameWithLeadingDigit(Span span) {
    return syntax("Syntax error: put a name that starts with a digit in double quotes", span);
  }

  static String describe(Lexeme lexeme) {
    return lexeme.kind() == Kind.STRING ? "string" : '"' + shortText(lexeme) + '"';
  }

  private static String shortText(Lexeme lexeme) {
    String text = lexeme.kind() == Kind.PARAMETER ? lexeme.span().text() : lexeme.text();
    return text.length() > 40 ? text.substring(0, 40) + "..." : text;
  }
}
