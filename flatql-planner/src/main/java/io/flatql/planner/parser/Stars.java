package io.flatql.planner.parser;

import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Name;
import io.flatql.planner.syntax.SqlExpression.Renaming;
import io.flatql.planner.syntax.SqlExpression.Replacement;
import io.flatql.planner.syntax.SqlExpression.Star;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads what may follow a star: {@code EXCLUDE}, {@code REPLACE} and {@code RENAME}. */
final class Stars {
  private Stars() {}

  /** Reads on from just after the star; {@code first} is where its qualifier starts. */
  static Star read(List<Identifier> qualifier, Lexeme first, LexemeCursor cursor) {
    List<Name> exclude =
        cursor.take("EXCLUDE") || cursor.take("EXCEPT")
            ? entries(cursor, Stars::column)
            : List.of();
    List<Replacement> replace =
        cursor.take("REPLACE") ? entries(cursor, Stars::replacement) : List.of();
    List<Renaming> rename = cursor.take("RENAME") ? entries(cursor, Stars::renaming) : List.of();
    return new Star(qualifier, exclude, replace, rename, cursor.since(first));
  }

  private static Name column(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    return first.kind() == Lexeme.Kind.STRING
        ? new Name(List.of(cursor.next().identifier()), first.span())
        : OperandTokens.name(cursor);
  }

  private static Replacement replacement(LexemeCursor cursor) {
    SqlExpression expression = Fragments.expression(cursor.until("AS"));
    cursor.expect("AS");
    return new Replacement(expression, cursor.name());
  }

  private static Renaming renaming(LexemeCursor cursor) {
    Name column = column(cursor);
    cursor.expect("AS");
    return new Renaming(column, cursor.name());
  }

  /** One entry, or a list of them in parentheses. */
  private static <T> List<T> entries(LexemeCursor cursor, Function<LexemeCursor, T> reader) {
    if (!cursor.at("(")) {
      return List.of(reader.apply(cursor));
    }
    List<T> entries = new ArrayList<>();
    for (LexemeCursor entry : cursor.next().inside().split()) {
      entries.add(reader.apply(entry));
      entry.expectEnd();
    }
    return entries;
  }
}
