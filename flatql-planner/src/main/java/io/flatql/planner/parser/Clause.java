package io.flatql.planner.parser;

import org.jspecify.annotations.Nullable;

/** The clauses of a query, in the order in which they are written. */
enum Clause {
  SELECT("SELECT"),
  FROM("FROM"),
  WHERE("WHERE"),
  GROUP_BY("GROUP BY"),
  HAVING("HAVING"),
  WINDOW("WINDOW"),
  QUALIFY("QUALIFY"),
  ORDER_BY("ORDER BY"),
  LIMIT("LIMIT"),
  OFFSET("OFFSET"),
  FETCH("FETCH");

  private final String phrase;

  Clause(String phrase) {
    this.phrase = phrase;
  }

  String phrase() {
    return phrase;
  }

  /** The clause that starts at the cursor; none where its first word is a name. */
  static @Nullable Clause at(LexemeCursor cursor) {
    if (cursor.peek(0).kind() != Lexeme.Kind.WORD || isName(cursor)) {
      return null;
    }
    Lexeme second = cursor.peek(1);
    return switch (cursor.peek(0).key()) {
      case "SELECT" -> SELECT;
      case "FROM" ->
          cursor.follows("IS", "DISTINCT") || cursor.follows("NOT", "DISTINCT") ? null : FROM;
      case "WHERE" -> WHERE;
      case "GROUP" -> second.is("BY") ? GROUP_BY : null;
      case "HAVING" -> HAVING;
      case "WINDOW" -> second.isName() && cursor.peek(2).is("AS") ? WINDOW : null;
      case "QUALIFY" -> unlessOperand(cursor, QUALIFY);
      case "ORDER" -> second.is("BY") ? ORDER_BY : null;
      case "LIMIT" -> unlessOperand(cursor, LIMIT);
      case "OFFSET" -> unlessOperand(cursor, OFFSET);
      case "FETCH" -> second.is("FIRST") || second.is("NEXT") ? FETCH : null;
      default -> null;
    };
  }

  /** Whether a word such as {@code UNION} joins two queries here. */
  static boolean atSetOperator(LexemeCursor cursor) {
    boolean excludesColumns =
        cursor.follows("*") && cursor.at("EXCEPT", "(") && !Keywords.isQuery(cursor.peek(1));
    boolean minus =
        cursor.at("MINUS", "SELECT") || (cursor.at("MINUS") && Keywords.isQuery(cursor.peek(1)));
    return (cursor.at("UNION") || cursor.at("INTERSECT") || cursor.at("EXCEPT") || minus)
        && !excludesColumns
        && !isName(cursor);
  }

  private static boolean isName(LexemeCursor cursor) {
    Lexeme previous = cursor.previous();
    Lexeme word = cursor.peek(0);
    Lexeme next = cursor.peek(1);
    boolean inTableName = previous != null && previous.is("-") && previous.touches(word);
    return Keywords.precedesName(previous) || inTableName || (next.is(".") && word.touches(next));
  }

  /** A column may be called {@code limit} or {@code offset}. */
  private static @Nullable Clause unlessOperand(LexemeCursor cursor, Clause clause) {
    Lexeme next = cursor.peek(1);
    boolean operand =
        cursor.previous() != null
            && Keywords.awaitsOperand(cursor.previous())
            && next.kind() != Lexeme.Kind.NUMBER;
    boolean alias = next.is(",") || next.is("FROM");
    return operand || alias ? null : clause;
  }
}
