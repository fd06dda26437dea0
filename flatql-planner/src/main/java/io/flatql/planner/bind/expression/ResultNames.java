package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.typing.Comparisons;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import java.util.List;
import java.util.function.Function;

/** Names a result column after its expression, in the way DuckDB does for the common ones. */
public final class ResultNames {
  private static final int DEEPEST_SPELLED = 32;

  private ResultNames() {}

  public static String of(SqlExpression expression) {
    return expression instanceof SqlExpression.Field field
        ? field.field().text()
        : spell(expression, 0);
  }

  private static String spell(SqlExpression expression, int depth) {
    Function<SqlExpression, String> part = inner -> spell(inner, depth + 1);
    if (depth > DEEPEST_SPELLED) {
      return expression.span().text();
    }
    if (expression instanceof SqlExpression.Name name) {
      return Identifiers.dotted(name.parts());
    }
    if (expression instanceof SqlExpression.NumberLiteral number) {
      return number.text();
    }
    if (expression instanceof SqlExpression.StringLiteral string) {
      return Literal.of(string.value()).toString();
    }
    if (expression instanceof SqlExpression.NullLiteral) {
      return "NULL";
    }
    if (expression instanceof SqlExpression.PositionalParameter parameter) {
      return "$" + (parameter.index() + 1);
    }
    if (expression instanceof SqlExpression.Call call) {
      return spellCall(call, part);
    }
    if (expression instanceof SqlExpression.Comparison comparison) {
      String operator = Comparisons.operator(comparison.operator()).toString().replace("<>", "!=");
      return infix(List.of(comparison.left(), comparison.right()), operator, part);
    }
    if (expression instanceof SqlExpression.And and) {
      return infix(and.operands(), "AND", part);
    }
    if (expression instanceof SqlExpression.Or or) {
      return infix(or.operands(), "OR", part);
    }
    if (expression instanceof SqlExpression.IsNull test) {
      return "(" + part.apply(test.operand()) + " IS NULL)";
    }
    if (expression instanceof SqlExpression.Not not
        && not.operand() instanceof SqlExpression.IsNull test) {
      return "(" + part.apply(test.operand()) + " IS NOT NULL)";
    }
    return expression.span().text().strip().replaceAll("\\s+", " ");
  }

  private static String spellCall(SqlExpression.Call call, Function<SqlExpression, String> part) {
    List<SqlExpression> arguments = call.arguments();
    CallClauses clauses = call.clauses();
    if (clauses.over() != null
        || clauses.filter() != null
        || !clauses.orderBy().isEmpty()
        || !clauses.withinGroup().isEmpty()) {
      return call.span().text().strip().replaceAll("\\s+", " ");
    }
    if (call.name().equals("count")
        && arguments.stream().allMatch(SqlExpression.Star.class::isInstance)) {
      return "count_star()";
    }
    if (call.name().startsWith("[")) {
      List<String> parts = Items.map(arguments, part);
      return parts.get(0) + "[" + String.join(":", parts.subList(1, parts.size())) + "]";
    }
    if (arguments.size() == 2 && !Character.isLetter(call.name().charAt(0))) {
      return infix(arguments, call.name(), part);
    }
    return (call.name().equals("coalesce") ? "COALESCE" : call.name())
        + (clauses.distinct() ? "(DISTINCT " : "(")
        + String.join(", ", Items.map(arguments, part))
        + ")";
  }

  private static String infix(
      List<SqlExpression> operands, String operator, Function<SqlExpression, String> part) {
    return "(" + String.join(" " + operator + " ", Items.map(operands, part)) + ")";
  }
}
