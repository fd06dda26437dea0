package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Lambda;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads lambdas and list comprehensions. {@code x -> y} is also an operator on JSON, so it is a
 * lambda only where a function takes one.
 */
final class Lambdas {
  private Lambdas() {}

  /** Reads arguments of which the one at the given position may be a lambda. */
  static List<SqlExpression> arguments(LexemeCursor cursor, int lambdaAt) {
    List<SqlExpression> arguments = new ArrayList<>();
    while (cursor.hasNext()) {
      arguments.add(
          arguments.size() == lambdaAt ? lambda(cursor) : Fragments.expression(cursor.until(",")));
      cursor.take(",");
    }
    return arguments;
  }

  /** {@code [value FOR x IN list IF condition]}, as the calls that it stands for. */
  static SqlExpression comprehension(Lexeme group) {
    LexemeCursor cursor = group.inside();
    Span span = group.span();
    SqlExpression value = Fragments.expression(cursor.until("FOR"));
    cursor.next();
    List<Identifier> names = names(cursor, "IN");
    SqlExpression list =
        Fragments.expression(cursor.until(rest -> rest.at("IF") && !rest.follows("IN")));
    if (!cursor.take("IF")) {
      return call("list_transform", list, names, value, span);
    }
    if (names.size() > 1) {
      throw SyntaxErrors.unsupported(
          "A list comprehension with a position and IF",
          "use list_transform and list_filter",
          span);
    }
    SqlExpression kept = call("list_filter", list, names, Fragments.expression(cursor), span);
    return call("list_transform", kept, names, value, span);
  }

  private static SqlExpression call(
      String function, SqlExpression list, List<Identifier> names, SqlExpression body, Span span) {
    return Call.of(function, List.of(list, new Lambda(names, body, span)), span);
  }

  private static SqlExpression lambda(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    List<Identifier> names;
    if (cursor.peek(1).is("->")) {
      names = cursor.at("(") ? cursor.optionalNames() : List.of(cursor.name());
      cursor.next();
    } else if (cursor.peek(1).isName() && cursor.take("LAMBDA")) {
      names = names(cursor, ":");
    } else {
      throw cursor.expected("a lambda, such as x -> x + 1,");
    }
    return new Lambda(names, Fragments.expression(cursor.until(",")), cursor.since(first));
  }

  private static List<Identifier> names(LexemeCursor cursor, String end) {
    List<Identifier> names = new ArrayList<>();
    do {
      names.add(cursor.name());
    } while (cursor.take(","));
    cursor.expect(end);
    return names;
  }
}
