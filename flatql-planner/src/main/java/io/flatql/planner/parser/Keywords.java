package io.flatql.planner.parser;

import io.flatql.planner.parser.Lexeme.Kind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells keywords from names. Few words are reserved, since indices have fields of any name. */
final class Keywords {
  /** The words that need quotes to be a column, unless they follow a dot or {@code AS}. */
  private static final Set<String> RESERVED =
      Set.of(
          "AND",
          "AS",
          "DISTINCT",
          "ELSE",
          "EXCEPT",
          "FROM",
          "HAVING",
          "IN",
          "INTERSECT",
          "INTO",
          "IS",
          "JOIN",
          "NOT",
          "ON",
          "OR",
          "SELECT",
          "THEN",
          "UNION",
          "USING",
          "WHEN",
          "WHERE",
          "WITH");

  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "AND",
          "BETWEEN",
          "BY",
          "DISTINCT",
          "ELSE",
          "FROM",
          "HAVING",
          "ILIKE",
          "JOIN",
          "LIKE",
          "NOT",
          "ON",
          "OR",
          "QUALIFY",
          "SELECT",
          "THEN",
          "WHEN",
          "WHERE");

  private static final Set<String> AFTER_QUERY =
      Set.of("UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH");

  private Keywords() {}

  static boolean isReserved(Lexeme lexeme) {
    return RESERVED.contains(lexeme.key());
  }

  /** Whether any word at all is a name after this lexeme. */
  static boolean precedesName(@Nullable Lexeme previous) {
    return previous != null && (previous.is(".") || previous.is("AS"));
  }

  /** Whether an expression cannot end with this lexeme. */
  static boolean awaitsOperand(@Nullable Lexeme previous) {
    return previous == null
        || (previous.kind() == Kind.SYMBOL && !previous.is("*"))
        || BEFORE_OPERAND.contains(previous.key());
  }

  /** Whether the lexeme is a query in parentheses. */
  static boolean isQuery(Lexeme lexeme) {
    if (!lexeme.is("(")) {
      return false;
    }
    LexemeCursor inside = lexeme.inside();
    return inside.at("(")
        ? (!inside.has(1) || AFTER_QUERY.contains(inside.peek(1).key())) && isQuery(inside.peek(0))
        : startsQuery(inside);
  }

  /** Whether the cursor is at the first word of a query. */
  static boolean startsQuery(LexemeCursor cursor) {
    return cursor.at("SELECT")
        || cursor.at("WITH")
        || cursor.at("FROM")
        || cursor.at("VALUES", "(")
        || Pivots.startsStatement(cursor)
        || (cursor.at("TABLE") && cursor.peek(1).isName() && !isReserved(cursor.peek(1)));
  }
}
