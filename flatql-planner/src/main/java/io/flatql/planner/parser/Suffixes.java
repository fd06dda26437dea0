package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Placeholder.NodeMaker;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.LambdaFunction;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Cast;
import io.flatql.planner.syntax.SqlExpression.Field;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import io.flatql.planner.syntax.TypeName;
import io.flatql.planner.syntax.WindowSpec;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What may directly follow an operand: a cast, a subscript, a field, or a clause of an aggregate.
 * JSQLParser takes the last only after three arguments or fewer, and a slice for a JSON path.
 */
final class Suffixes {
  private Suffixes() {}

  /** Reads the suffix at the cursor, if there is one, as the way to apply it to an operand. */
  static @Nullable NodeMaker read(LexemeCursor cursor) {
    if (cursor.take("::")) {
      TypeName type = TypeNames.read(cursor);
      return (operands, span) -> new Cast(operands.get(0), type, false, span);
    } else if (cursor.at("[")) {
      return subscript(cursor.next());
    } else if (cursor.take(".")) {
      return fieldOrChainedCall(cursor);
    }
    Lexeme first = cursor.peek(0);
    UnaryOperator<CallClauses> clause = callClause(cursor);
    return clause == null ? null : (operands, span) -> amend(operands.get(0), clause, first, span);
  }

  private static NodeMaker subscript(Lexeme group) {
    LexemeCursor inside = group.inside();
    if (!inside.contains(":")) {
      return withArguments("[]", List.of(Fragments.expression(inside)));
    }
    LexemeCursor start = inside.until(":");
    inside.next();
    LexemeCursor end = inside.until(":");
    // What an omitted bound means depends on the sign of the step, so a step needs both.
    return withArguments(
        "[:]",
        inside.take(":")
            ? Stream.of(start, end, inside).map(Fragments::expression).toList()
            : List.of(boundOr("1", start, group), boundOr("-1", end, group)));
  }

  private static SqlExpression boundOr(String omitted, LexemeCursor bound, Lexeme group) {
    return bound.hasNext() ? Fragments.expression(bound) : new NumberLiteral(omitted, group.span());
  }

  /** {@code x.name} is a field, and {@code x.name(y)} is {@code name(x, y)}. */
  private static NodeMaker fieldOrChainedCall(LexemeCursor cursor) {
    Identifier name = cursor.name();
    if (!cursor.at("(")) {
      return (operands, span) -> new Field(operands.get(0), name, span);
    }
    Lexeme arguments = cursor.next();
    String function = name.text().toLowerCase(Locale.ROOT);
    return withArguments(
        function,
        LambdaFunction.named(function).isPresent()
            ? Lambdas.arguments(arguments.inside(), 0)
            : Fragments.expressions(arguments));
  }

  private static NodeMaker withArguments(String function, List<SqlExpression> arguments) {
    return (operands, span) ->
        Call.of(function, Operators.prepend(operands.get(0), arguments), span);
  }

  private static @Nullable UnaryOperator<CallClauses> callClause(LexemeCursor cursor) {
    if (cursor.at("FILTER", "(")) {
      cursor.next();
      LexemeCursor condition = cursor.next().inside();
      condition.take("WHERE");
      SqlExpression filter = Fragments.expression(condition);
      return clauses -> clauses.withFilter(filter);
    } else if (cursor.take("WITHIN", "GROUP")) {
      List<OrderItem> order = Fragments.orderBy(cursor.expect("(").inside());
      return clauses -> clauses.withWithinGroup(order);
    } else if (cursor.take("IGNORE", "NULLS")) {
      return CallClauses::withIgnoreNulls;
    } else if (cursor.take("RESPECT", "NULLS")) {
      return UnaryOperator.identity();
    } else if (cursor.take("OVER")) {
      WindowSpec window = Windows.read(cursor);
      return clauses -> clauses.withOver(window);
    }
    return null;
  }

  private static SqlExpression amend(
      SqlExpression operand, UnaryOperator<CallClauses> clause, Lexeme word, Span span) {
    if (!(operand instanceof Call call)
        || call.clauses().over() != null
        || (call.clauses().filter() != null && word.is("FILTER"))
        || (!call.clauses().withinGroup().isEmpty() && word.is("WITHIN"))) {
      throw SyntaxErrors.syntax(word.key() + " must directly follow a function call", word.span());
    }
    return new Call(call.name(), call.arguments(), clause.apply(call.clauses()), span);
  }
}
